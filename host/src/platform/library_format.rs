//! Tells whether a file is a whole library for this system: ELF on Linux, and Mach-O on macOS.
//!
//! A file cut short may load all the same and crash later.

struct Format {
    system: &'static str,
    magic: &'static [u8],
    /// The length that a file's headers call for, if they are all there.
    length: fn(&[u8]) -> Option<u64>,
}

const FORMATS: [Format; 3] = [
    Format { system: "Linux", magic: b"\x7fELF\x02\x01", length: elf_length },
    Format { system: "macOS", magic: b"\xcf\xfa\xed\xfe", length: mach_o_length },
    Format { system: "macOS", magic: b"\xca\xfe\xba\xbe", length: universal_length },
];

pub fn check_whole(bytes: &[u8]) -> Result<(), String> {
    check_whole_for(if cfg!(target_os = "macos") { "macOS" } else { "Linux" }, bytes)
}

fn check_whole_for(system: &str, bytes: &[u8]) -> Result<(), String> {
    let may_be = |format: &&Format| {
        bytes.starts_with(format.magic)
            || format.system == system && format.magic.starts_with(bytes)
    };
    match FORMATS.iter().find(may_be) {
        None => Err(format!("it is not a shared library for 64-bit {system}")),
        Some(format) if format.system != system => {
            Err(format!("it is built for {}, and this is {system}", format.system))
        }
        Some(format) if (format.length)(bytes).is_some_and(|it| it <= bytes.len() as u64) => Ok(()),
        _ => Err(format!("it is cut short after {} bytes, or still being written", bytes.len())),
    }
}

/// The little-endian number of `size` bytes at `at`.
fn number(bytes: &[u8], at: u64, size: usize) -> Option<u64> {
    let field = bytes.get(usize::try_from(at).ok()?..)?.get(..size)?;
    Some(field.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
}

/// Linkers put the section headers last, so a file that holds them and every segment is whole.
fn elf_length(bytes: &[u8]) -> Option<u64> {
    let field = |at, size| number(bytes, at, size);
    let mut end = field(0x28, 8)?.checked_add(field(0x3a, 2)? * field(0x3c, 2)?)?;
    for index in 0..field(0x38, 2)? {
        let header = field(0x20, 8)?.checked_add(index * field(0x36, 2)?)?;
        let (offset, size) =
            (field(header.checked_add(8)?, 8)?, field(header.checked_add(32)?, 8)?);
        end = end.max(offset.checked_add(size)?);
    }
    Some(end)
}

/// The segments cover the whole file, up to its signature.
fn mach_o_length(bytes: &[u8]) -> Option<u64> {
    const HEADER: u64 = 32;
    const SEGMENT: u64 = 0x19;
    let field = |at, size| number(bytes, at, size);
    let (mut command, mut end) = (HEADER, HEADER + field(20, 4)?);
    for _ in 0..field(16, 4)? {
        if field(command, 4)? == SEGMENT {
            end = end.max(field(command + 40, 8)?.checked_add(field(command + 48, 8)?)?);
        }
        command += field(command + 4, 4).filter(|&size| size >= 8)?;
    }
    Some(end)
}

/// A big-endian table gives the place of each processor's Mach-O file.
fn universal_length(bytes: &[u8]) -> Option<u64> {
    let field = |at| Some(u64::from((number(bytes, at, 4)? as u32).swap_bytes()));
    let mut entries = (0..field(4)?).map(|index| 8 + index * 20);
    entries.try_fold(8, |end: u64, entry| Some(end.max(field(entry + 8)? + field(entry + 12)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A command that is no segment, and then a segment that ends at byte 300.
    fn mach_o() -> Vec<u8> {
        let header = [0xfeed_facf, 0x0100_000c, 0, 6, 2, 24 + 72, 0, 0];
        let uuid = [0x1b, 24, !0, !0, !0, !0];
        let segment = [0x19, 72, 0, 0, 0, 0, 0x4000, 0, 0x4000, 0, 200, 0, 100, 0, 1, 1, 0, 0];
        let words = header.into_iter().chain(uuid).chain(segment);
        let mut bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
        bytes.resize(300, 0);
        bytes
    }

    #[test]
    fn a_library_for_macos_is_whole_only_with_its_last_byte_and_is_refused_on_linux() {
        let table = [0xcafe_babe, 1, 0x0100_000c, 0, 28, 300, 0].map(u32::to_be_bytes).concat();
        for whole in [mach_o(), [table, mach_o()].concat()] {
            assert_eq!(check_whole_for("macOS", &whole), Ok(()));
            for length in 0..whole.len() {
                assert!(
                    check_whole_for("macOS", &whole[..length]).unwrap_err().contains("cut short")
                );
            }
            assert!(check_whole_for("Linux", &whole).unwrap_err().contains("built for macOS"));
        }
    }

    #[test]
    fn a_command_of_no_length_is_not_read_again_and_again() {
        let mut bytes = mach_o();
        bytes[16..20].fill(0xff);
        bytes[36..40].fill(0);
        assert!(check_whole_for("macOS", &bytes).is_err());
    }
}
