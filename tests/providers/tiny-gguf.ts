const [WIDTH, HIDDEN, HEADS] = [32, 64, 2];
const TYPE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, byte: 6 };
const ALIGNMENT = 32;

/** ChatML, with tools offered and called in tags. llama.cpp derives its tool-call grammar from this. */
const CHAT_TEMPLATE = String.raw`
{%- if tools %}{{ '<|im_start|>system\n<tools>' + (tools | tojson) + '</tools><|im_end|>\n' }}{% endif %}
{%- for message in messages %}
  {{- '<|im_start|>' + message.role + '\n' + (message.content or '') }}
  {%- for call in message.tool_calls or [] %}
    {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}
    {{- (call.function.arguments | tojson) + '}\n</tool_call>' }}
  {%- endfor %}
  {{- '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}`.trim();

const bytes = (array) => Buffer.from(array.buffer);
const u64 = (n) => bytes(BigUint64Array.of(BigInt(n)));
const ENCODE = {
  u32: (n) => bytes(Uint32Array.of(n)),
  i32: (n) => bytes(Int32Array.of(n)),
  f32: (n) => bytes(Float32Array.of(n)),
  bool: (flag) => Buffer.of(Number(flag)),
  string: (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]),
};
const { u32, string } = ENCODE;
const one = (type, value) => [u32(TYPE[type]), ENCODE[type](value)];
const many = (type, values) => [
  u32(TYPE.array),
  u32(TYPE[type]),
  u64(values.length),
  ...values.map(ENCODE[type]),
];
const padded = (buffer) => Buffer.concat([buffer], Math.ceil(buffer.length / ALIGNMENT) * ALIGNMENT);

const hex = (n) => n.toString(16).toUpperCase().padStart(2, "0");
const TOKENS = [
  ["<unk>", TOKEN_TYPE.unknown],
  ["<s>", TOKEN_TYPE.control],
  ["<|im_end|>", TOKEN_TYPE.control],
  ["<|im_start|>", TOKEN_TYPE.control],
  ...Array.from({ length: 256 }, (_, n) => [`<0x${hex(n)}>`, TOKEN_TYPE.byte]),
  ["▁", TOKEN_TYPE.normal],
  ...Array.from({ length: 94 }, (_, n) => [String.fromCharCode(33 + n), TOKEN_TYPE.normal]),
  ["<tool_call>\n", TOKEN_TYPE.normal],
];

/** The id of a token, for `logit_bias`. */
export const tokenId = (text) => TOKENS.findIndex(([token]) => token === text);

/** A one-layer Llama in GGUF version 3, with random weights. It writes noise, a character at a time. */
export function tinyGguf() {
  let state = 1;
  const noise = () => {
    state = (state * 48271) % 2147483647;
    return (state / 2147483647 - 0.5) / 5;
  };
  const metadata = Object.entries({
    "general.architecture": one("string", "llama"),
    "llama.context_length": one("u32", 2048),
    "llama.embedding_length": one("u32", WIDTH),
    "llama.feed_forward_length": one("u32", HIDDEN),
    "llama.block_count": one("u32", 1),
    "llama.attention.head_count": one("u32", HEADS),
    "llama.attention.layer_norm_rms_epsilon": one("f32", 1e-5),
    "tokenizer.chat_template": one("string", CHAT_TEMPLATE),
    "tokenizer.ggml.model": one("string", "llama"),
    "tokenizer.ggml.tokens": many(
      "string",
      TOKENS.map(([text]) => text),
    ),
    "tokenizer.ggml.token_type": many(
      "i32",
      TOKENS.map(([, type]) => type),
    ),
    "tokenizer.ggml.add_space_prefix": one("bool", false),
    "tokenizer.ggml.bos_token_id": one("u32", tokenId("<s>")),
    "tokenizer.ggml.eos_token_id": one("u32", tokenId("<|im_end|>")),
  });
  const shapes = Object.entries({
    token_embd: [WIDTH, TOKENS.length],
    output_norm: [WIDTH],
    output: [WIDTH, TOKENS.length],
    "blk.0.attn_norm": [WIDTH],
    "blk.0.attn_q": [WIDTH, WIDTH],
    "blk.0.attn_k": [WIDTH, WIDTH],
    "blk.0.attn_v": [WIDTH, WIDTH],
    "blk.0.attn_output": [WIDTH, WIDTH],
    "blk.0.ffn_norm": [WIDTH],
    "blk.0.ffn_gate": [WIDTH, HIDDEN],
    "blk.0.ffn_up": [WIDTH, HIDDEN],
    "blk.0.ffn_down": [HIDDEN, WIDTH],
  });
  const header = [Buffer.from("GGUF"), u32(3), u64(shapes.length), u64(metadata.length)];
  for (const [key, value] of metadata) header.push(string(key), ...value);
  let data = Buffer.alloc(0);
  for (const [name, shape] of shapes) {
    const FLOAT32 = 0;
    header.push(
      string(`${name}.weight`),
      u32(shape.length),
      ...shape.map(u64),
      u32(FLOAT32),
      u64(data.length),
    );
    const length = shape.reduce((a, b) => a * b);
    const weights = Float32Array.from({ length }, name.endsWith("norm") ? () => 1 : noise);
    data = padded(Buffer.concat([data, bytes(weights)]));
  }
  return Buffer.concat([padded(Buffer.concat(header)), data]);
}
