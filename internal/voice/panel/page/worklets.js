// Runs on the audio thread, whose globals TypeScript's DOM library does not describe.
const scope = /** @type {{
  AudioWorkletProcessor: new () => { port: MessagePort },
  registerProcessor: (name: string, processor: new () => object) => void,
}} */ (/** @type {unknown} */ (globalThis));

const FRAME_SAMPLES = 320;
const FULL_SCALE = 32767;

/** Posts the microphone's sound in frames of 20 ms. */
class Capture extends scope.AudioWorkletProcessor {
  frame = new Int16Array(FRAME_SAMPLES);
  filled = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * FULL_SCALE;
      if (this.filled === FRAME_SAMPLES) {
        this.port.postMessage(this.frame.buffer);
        this.filled = 0;
      }
    }
    return true;
  }
}

/** Plays a queue of audio, and reports each mark in it as it gets there. */
class Player extends scope.AudioWorkletProcessor {
  /** @type {(Int16Array | number)[]} */ queue = [];
  offset = 0;
  paused = false;

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) this.queue.push(new Int16Array(data));
      else if (data.type === 'mark') this.queue.push(data.id);
      else if (data.type === 'clear') [this.queue, this.offset] = [[], 0];
      else this.paused = data.type === 'pause';
    };
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   */
  process(_inputs, outputs) {
    const out = outputs[0]?.[0] ?? new Float32Array();
    for (
      let at = 0, head = this.queue[0];
      !this.paused && at < out.length && head !== undefined;
      head = this.queue[0]
    ) {
      if (typeof head === 'number') {
        this.port.postMessage({ type: 'played', id: head });
      } else if (this.offset < head.length) {
        out[at++] = (head[this.offset++] ?? 0) / FULL_SCALE;
        continue;
      }
      this.queue.shift();
      this.offset = 0;
    }
    return true;
  }
}

scope.registerProcessor('capture', Capture);
scope.registerProcessor('player', Player);

export {};
