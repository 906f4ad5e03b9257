// Writes a pprof profile in which every sample has a stack of its own.
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const functions = 20_000;
const calleesEach = 12;
const files = 300;
const bytesPerStack = 48;

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}

const numberField = (field: number, value: number) => [field << 3, ...varint(value)];
const sizedHead = (field: number, size: number) => [(field << 3) | 2, ...varint(size)];
const sizedField = (field: number, bytes: number[]) => [...sizedHead(field, bytes.length), ...bytes];

/** Each stack adds a call to one of the newer half, so a million are about 45 frames deep. */
function samples(count: number): Uint8Array {
  let state = 1;
  const below = (limit: number) => (state = (state * 48_271) % 0x7fff_ffff) % limit;
  const value = sizedField(2, varint(bytesPerStack));
  let bytes = new Uint8Array(1 << 16);
  let size = 0;
  /** With where its location ids are in `bytes`, and a bit for each callee that has a stack. */
  const stacks: { leaf: number; start: number; end: number; calls: number }[] = [];
  const add = (leaf: number, { start, end } = { start: 0, end: 0 }) => {
    if (2 * size > bytes.length) bytes = new Uint8Array(Buffer.concat([bytes], 2 * bytes.length));
    const id = varint(leaf);
    const idsSize = id.length + end - start;
    const idsHead = sizedHead(1, idsSize);
    const head = [...sizedHead(2, value.length + idsHead.length + idsSize), ...value, ...idsHead, ...id];
    bytes.set(head, size);
    bytes.copyWithin(size + head.length, start, end);
    size += head.length + end - start;
    stacks.push({ leaf, start: size - idsSize, end: size, calls: 0 });
  };
  add(1);
  while (stacks.length < count) {
    const caller = stacks[stacks.length - 1 - below((stacks.length + 1) >> 1)];
    const call = below(calleesEach);
    if (!caller || caller.calls & (1 << call)) continue;
    caller.calls |= 1 << call;
    add(((caller.leaf * 4099 + call * 1543) % functions) + 1, caller);
  }
  return bytes.subarray(0, size);
}

export function writeDistinctStacks(file: string, count: number): void {
  const texts = new Map([["", 0]]);
  const text = (words: string) => texts.get(words) ?? texts.set(words, texts.size).size - 1;
  const tables = [sizedField(1, [...numberField(1, text("alloc_space")), ...numberField(2, text("bytes"))])];
  for (let id = 1; id <= functions; id++) {
    const part = `part${id % files}`;
    const line = sizedField(4, [...numberField(1, id), ...numberField(2, Math.ceil(id / files) * 10)]);
    const names = [...numberField(2, text(`shop/${part}.Function${id}`)), ...numberField(4, text(`/shop/${part}.go`))];
    tables.push(sizedField(4, [...numberField(1, id), ...line]), sizedField(5, [...numberField(1, id), ...names]));
  }
  for (const words of texts.keys()) tables.push(sizedField(6, [...Buffer.from(words)]));
  writeFileSync(file, gzipSync(Buffer.concat([samples(count), Buffer.from(tables.flat())]), { level: 1 }));
}
