/// Says whether a path stays inside the folder that it is joined to, and names an ordinary file on every system.
pub fn is_safe_path(path: &str) -> bool {
    path.len() <= 255 && path.split('/').all(is_plain_name)
}

fn is_plain_name(name: &str) -> bool {
    let forbidden = |c: char| c.is_control() || r#"\:*?"<>|"#.contains(c);
    // Windows drops a final dot or space, which also rules out `.` and `..`.
    !name.is_empty() && !name.ends_with(['.', ' ']) && !name.contains(forbidden) && !is_windows_device(name)
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}
