/** @type {Record<string, string>} */
const CAUSES = {
  NotFoundError: 'Chrome finds none',
  NotAllowedError: 'Chrome may not use it',
  NotReadableError: 'another program holds it',
};

/** The microphone as 16 kHz frames, and a queue that plays 24 kHz audio. */
export class SoundCard {
  #send;
  #input = new AudioContext({ sampleRate: 16000 });
  #output = new AudioContext({ sampleRate: 24000 });
  /** @type {AudioWorkletNode | undefined} */ #capture;
  /** @type {AudioWorkletNode | undefined} */ #player;
  /** @type {MediaStreamAudioSourceNode | undefined} */ #source;
  /** @type {MediaStreamTrack | undefined} */ #track;
  #problem = '';
  #muted = false;
  #opening = false;

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.#send = send;
  }

  async start() {
    await Promise.all([this.#input, this.#output].map((context) => context.audioWorklet.addModule('worklets.js')));
    this.#capture = new AudioWorkletNode(this.#input, 'capture', {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: 'explicit',
    });
    this.#capture.port.onmessage = ({ data }) => this.#muted || this.#send(data);
    this.#player = new AudioWorkletNode(this.#output, 'player', { numberOfInputs: 0, outputChannelCount: [1] });
    this.#player.port.onmessage = ({ data }) => this.#send(data);
    this.#player.connect(this.#output.destination);

    this.#output.addEventListener('statechange', () => this.#report());
    navigator.mediaDevices.addEventListener('devicechange', () => this.#open());
    // Without a microphone, Chrome plays nothing until the page has been used.
    for (const type of ['click', 'keydown']) addEventListener(type, () => this.#open());
    await this.#open();
  }

  async #open() {
    if (!this.#player || this.#opening || this.#muted || this.#track?.readyState === 'live') return;
    this.#opening = true;
    try {
      // Gain control would amplify what is left of the echo, and noise suppression blurs words.
      const audio = { echoCancellation: true, autoGainControl: false, noiseSuppression: false };
      const stream = await navigator.mediaDevices.getUserMedia({ audio });
      this.#track = stream.getAudioTracks()[0];
      this.#track?.addEventListener('ended', () => this.#open());
      if (this.#muted) this.#track?.stop();
      this.#problem = '';
      this.#source?.disconnect();
      this.#source = this.#input.createMediaStreamSource(stream);
      if (this.#capture) this.#source.connect(this.#capture);
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      this.#problem = CAUSES[name] ?? message;
    }
    this.#opening = false;
    this.#input.resume();
    this.#output.resume();
    this.#report();
  }

  #report() {
    if (this.#opening) return;
    const microphone = !this.#problem;
    this.#send({ type: 'devices', microphone, speaker: this.#output.state === 'running', text: this.#problem });
  }

  /** @param {object} message audio, or an order for the queue */
  queue(message) {
    this.#player?.port.postMessage(message);
  }

  /**
   * Muting lets go of the microphone, so that the system's own indicator shows it.
   * @param {boolean} muted
   */
  mute(muted) {
    if (muted === this.#muted) return;
    this.#muted = muted;
    if (muted) this.#track?.stop();
    else this.#open();
  }

  stop() {
    this.mute(true);
    this.queue({ type: 'clear' });
  }
}
