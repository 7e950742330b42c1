//! Prints how small zlib makes its argument.

fn squeezed_size(data: &[u8]) -> usize {
    let mut size = unsafe { libz_sys::compressBound(data.len() as _) };
    let mut packed = vec![0u8; size as usize];
    let status = unsafe { libz_sys::compress(packed.as_mut_ptr(), &mut size, data.as_ptr(), data.len() as _) };
    assert_eq!(status, libz_sys::Z_OK);
    size as usize
}

fn main() {
    let text = std::env::args().nth(1).expect("give a text");
    println!("{} bytes become {} on {}", text.len(), squeezed_size(text.as_bytes()), std::env::consts::ARCH);
}

#[test]
fn a_repeated_letter_shrinks() {
    assert!(squeezed_size(&[b'a'; 1000]) < 30);
}

#[test]
fn nothing_grows() {
    assert_eq!(squeezed_size(b""), 8);
}
