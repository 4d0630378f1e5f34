//! Reads and writes Xauthority files. x11rb reads only the one that the process's environment names.

use x11rb::reexports::x11rb_protocol::xauth::Family;

pub(crate) const SCHEME: &[u8] = b"MIT-MAGIC-COOKIE-1";
const ANY_FAMILY: u16 = u16::MAX;

/// A file with one cookie that holds for any host and display number.
pub(crate) fn file_with(cookie: &[u8; 16]) -> Vec<u8> {
    entry(ANY_FAMILY, [b"", b"", SCHEME, cookie])
}

/// The first cookie in `file` for this host and display.
pub(crate) fn cookie_in<'a>(mut file: &'a [u8], family: Family, host: &[u8], display: u16) -> Option<&'a [u8]> {
    let display = display.to_string();
    loop {
        let its_family = take_number(&mut file)?;
        let mut field = || take_number(&mut file).and_then(|length| file.split_off(..usize::from(length)));
        let (its_host, its_display, scheme, cookie) = (field()?, field()?, field()?, field()?);
        let host_fits = its_family == ANY_FAMILY || (Family::from(its_family) == family && its_host == host);
        if host_fits && (its_display.is_empty() || its_display == display.as_bytes()) && scheme == SCHEME {
            return Some(cookie);
        }
    }
}

fn entry(family: u16, fields: [&[u8]; 4]) -> Vec<u8> {
    let mut bytes = family.to_be_bytes().to_vec();
    for field in fields {
        bytes.extend((field.len() as u16).to_be_bytes());
        bytes.extend(field);
    }
    bytes
}

fn take_number(file: &mut &[u8]) -> Option<u16> {
    Some(u16::from_be_bytes(file.split_off(..2)?.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cookie_of_this_host_and_display_is_picked() {
        let file = [
            entry(256, [b"other", b"1", SCHEME, b"wrong host"]),
            entry(256, [b"here", b"10", SCHEME, b"wrong display"]),
            entry(256, [b"here", b"1", b"XDM-AUTHORIZATION-1", b"wrong scheme"]),
            entry(256, [b"here", b"1", SCHEME, b"right"]),
        ]
        .concat();
        assert_eq!(cookie_in(&file, Family::LOCAL, b"here", 1), Some(&b"right"[..]));
        assert_eq!(cookie_in(&file, Family::LOCAL, b"here", 2), None);
    }

    #[test]
    fn a_cut_file_gives_no_cookie() {
        let file = file_with(&[7; 16]);
        assert_eq!(cookie_in(&file, Family::LOCAL, b"any", 3), Some(&[7; 16][..]));
        assert!((0..file.len()).all(|end| cookie_in(&file[..end], Family::LOCAL, b"any", 3).is_none()));
    }
}
