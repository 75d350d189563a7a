// Caffe's Softmax in JavaScript, under test through the protocol of docs/protocol.md:
//   conformance run -b "exec:node examples/program/softmax.js" --layer Softmax
"use strict";
const fs = require("fs");

const count = (shape) => shape.reduce((a, b) => a * b, 1);

class Refusal extends Error {}

function readInto(bytes) {
  for (let done = 0; done < bytes.length; ) {
    const got = fs.readSync(0, bytes, done, bytes.length - done);
    if (got === 0) process.exit(0); // The harness has closed the pipe.
    done += got;
  }
  return bytes;
}

function readHeader() {
  const line = [];
  for (const byte = new Uint8Array(1); readInto(byte)[0] !== 10; ) line.push(byte[0]);
  return JSON.parse(Buffer.from(line).toString());
}

const readTensor = (shape) => new Float32Array(readInto(new Uint8Array(4 * count(shape))).buffer);

function write(header, tensors = []) {
  for (const bytes of [Buffer.from(JSON.stringify(header) + "\n"), ...tensors.map((t) => Buffer.from(t.buffer))]) {
    for (let done = 0; done < bytes.length; ) done += fs.writeSync(1, bytes, done);
  }
}

function softmax(call, scores, diff) {
  const { axis: given = 1 } = call.fields.softmax_param ?? {};
  const shape = call.bottoms[0];
  if (call.bottoms.length !== 1 || call.top_count !== 1) throw new Refusal("Softmax has one bottom and one top");
  for (const list of ["loss_weight", "propagate_down"]) {
    if (call.fields[list]?.length > 1) throw new Refusal(`too many ${list} entries`);
  }
  if (call.fields.param || call.blobs.length) throw new Refusal("Softmax has no blobs");
  if (given < -shape.length || given >= shape.length) throw new Refusal(`no axis ${given}`);

  const axis = (given + shape.length) % shape.length;
  const [classes, inner] = [shape[axis], count(shape.slice(axis + 1))];
  const [top, gradient] = [new Float32Array(scores.length), new Float32Array(scores.length)];
  for (let position = 0; position < scores.length / classes; position++) {
    const first = Math.floor(position / inner) * classes * inner + (position % inner);
    const at = Array.from({ length: classes }, (_, c) => first + c * inner);
    const best = at.reduce((most, i) => Math.max(most, scores[i]), -Infinity);
    const total = at.reduce((sum, i) => sum + Math.exp(scores[i] - best), 0);
    for (const i of at) top[i] = Math.exp(scores[i] - best) / total;
    if (diff) {
      const dot = at.reduce((sum, i) => sum + diff[i] * top[i], 0);
      for (const i of at) gradient[i] = (diff[i] - dot) * top[i];
    }
  }
  if (diff) write({ tops: [shape], bottom_diffs: [shape] }, [top, gradient]);
  else write({ tops: [shape] }, [top]);
}

write({ protocol: 1, name: "softmax.js", precision: "float32", versions: { node: process.version } });
for (;;) {
  const call = readHeader();
  const bottoms = call.bottoms.map(readTensor);
  call.blobs.forEach(readTensor);
  const diffs = (call.top_diffs ?? []).map(readTensor);
  try {
    if (call.fields.type === "Softmax") softmax(call, bottoms[0], diffs[0]);
    else write({ unsupported: call.fields.type });
  } catch (error) {
    // A bug of our own must not pass for one of Caffe's refusals.
    write(error instanceof Refusal ? { error: error.message } : { crash: String(error) });
  }
}
