//! MessagePack values whose types the host does not know.

use rmpv::Value;

/// Text that is the same for two values that differ only in the order of items, as two hash maps
/// with the same content may.
pub fn unordered(value: &Value) -> String {
    let mut parts: Vec<String> = match value {
        Value::Array(items) => items.iter().map(unordered).collect(),
        Value::Map(fields) => {
            fields.iter().map(|(key, value)| format!("{key}:{}", unordered(value))).collect()
        }
        _ => return value.to_string(),
    };
    parts.sort();
    format!("[{}]", parts.join(","))
}

/// The same for a value that is still encoded.
pub fn unordered_bytes(mut bytes: &[u8]) -> String {
    unordered(&rmpv::decode::read_value(&mut bytes).unwrap_or(Value::Nil))
}
