"""Rewrites OpenAI's published Whisper weights for CTranslate2.

CTranslate2's own converter needs PyTorch, which is gigabytes to install for copying arrays.
"""

import json
import shutil
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(name: str, into: Path) -> None:
    source = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    shape = json.loads((source / "config.json").read_text())
    generation = json.loads((source / "generation_config.json").read_text())
    arrays = load_file(source / "model.safetensors")
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )

    def linear(target, *names):
        weights = [arrays[f"{name}.weight"] for name in names]
        target.weight = np.concatenate(weights)
        # The projection of the keys has no bias.
        target.bias = np.concatenate(
            [arrays.get(f"{name}.bias", np.zeros(len(weight), weight.dtype)) for name, weight in zip(names, weights)]
        )

    def norm(target, name):
        target.gamma, target.beta = arrays[f"{name}.weight"], arrays[f"{name}.bias"]

    def attention(target, name, groups):
        norm(target.layer_norm, f"{name}_layer_norm")
        for fused, group in zip(target.linear, [*groups, ["out"]], strict=True):
            linear(fused, *(f"{name}.{part}_proj" for part in group))

    for stack, prefix in (spec.encoder, "model.encoder"), (spec.decoder, "model.decoder"):
        stack.position_encodings.encodings = arrays[f"{prefix}.embed_positions.weight"]
        norm(stack.layer_norm, f"{prefix}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{prefix}.layers.{index}"
            attention(layer.self_attention, f"{at}.self_attn", ["qkv"])
            if stack is spec.decoder:
                attention(layer.attention, f"{at}.encoder_attn", ["q", "kv"])
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = arrays["model.decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(i) for i in range(shape["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")

    unfinished = into.with_name(into.name + ".part")
    unfinished.mkdir(parents=True, exist_ok=True)
    spec.save(str(unfinished))
    shutil.copyfile(source / "tokenizer.json", unfinished / "tokenizer.json")
    unfinished.rename(into)
