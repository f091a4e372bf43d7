"""Serves Whisper and Piper on the CPU behind OpenAI's two audio endpoints, on loopback.

It prints its base address once the models are loaded. `make test-models` runs it.
"""

import argparse
import io
import json
import sys
from email import policy
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from whisper_weights import convert

WHISPER = "openai/whisper-base"
PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# Without noise, one text always sounds the same, and so a test of it can be repeated.
STEADY = SynthesisConfig(noise_scale=0, noise_w_scale=0)


def load_whisper() -> WhisperModel:
    converted = Path(sys.prefix) / WHISPER
    if not converted.exists():
        convert(WHISPER, converted)
    return WhisperModel(str(converted), device="cpu", compute_type="int8")


def load_piper() -> PiperVoice:
    repository, file = PIPER
    return PiperVoice.load(hf_hub_download(repository, file), hf_hub_download(repository, file + ".json"))


class Handler(BaseHTTPRequestHandler):
    whisper: WhisperModel
    piper: PiperVoice

    def do_POST(self):
        routes = {"/v1/audio/transcriptions": self.transcribe, "/v1/audio/speech": self.speak}
        try:
            status, body = 200, routes[self.path](self.rfile.read(int(self.headers["Content-Length"])))
        except (KeyError, TypeError, ValueError) as error:
            status, body = 400, json.dumps({"error": {"message": repr(error)}}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def transcribe(self, body: bytes) -> bytes:
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = BytesParser(policy=policy.HTTP).parsebytes(head + body).iter_parts()
        form = {part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True) for part in parts}
        language = form.get("language", b"").decode() or None
        segments, _ = self.whisper.transcribe(io.BytesIO(form["file"]), language=language, without_timestamps=True)
        return json.dumps({"text": "".join(segment.text for segment in segments)}).encode()

    def speak(self, body: bytes) -> bytes:
        request = json.loads(body)
        if request["response_format"] != "pcm":
            raise ValueError("only pcm is served")
        resampler = av.AudioResampler(format="s16", layout="mono", rate=24000)
        frames = []
        for chunk in self.piper.synthesize(request["input"], STEADY):
            frame = av.AudioFrame.from_ndarray(chunk.audio_int16_array[None], format="s16", layout="mono")
            frame.sample_rate = chunk.sample_rate
            frames += resampler.resample(frame)
        return b"".join(frame.to_ndarray().tobytes() for frame in frames + resampler.resample(None))

    def log_request(self, *_):
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one")
    port = parser.parse_args().port
    Handler.whisper, Handler.piper = load_whisper(), load_piper()
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
