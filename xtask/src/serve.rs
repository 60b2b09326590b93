//! `cargo xtask serve`: the built site, on loopback.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::dist;
use crate::process::announce;
use crate::tools::Tools;

/// Fixed, because a browser keeps drafts per origin.
pub const DEFAULT_PORT: u16 = 8137;

pub fn run(tools: &Tools, port: u16) -> Result<()> {
    let listen = || {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port} (choose another with --port)"))
    };
    // A taken port is better known before a long build than after it.
    drop(listen()?);
    dist::build_ledger(tools)?;
    let site = dist::build(tools)?;
    let server = Server::from_listener(listen()?, None).map_err(|error| anyhow!(error))?;
    announce(format!("The playground is at http://{}/ (Ctrl-C stops it)", server.server_addr()));
    for request in server.incoming_requests() {
        let response = answer(&site, request.url());
        // An error here is a tab that was closed.
        std::thread::spawn(move || request.respond(response));
    }
    Ok(())
}

fn answer(site: &Path, url: &str) -> ResponseBox {
    let not_found = || Response::from_string("not found").with_status_code(404).boxed();
    let address = url.split('?').next().unwrap_or_default();
    let Some(mut path) = relative_path(address).map(|path| site.join(path)) else { return not_found() };
    if path.is_dir() {
        if !address.ends_with('/') {
            // Relative links inside a folder's page need the slash.
            let folder = format!("/{}/", address.trim_start_matches('/'));
            return with_header(Response::empty(302).boxed(), "Location", &folder);
        }
        path.push("index.html");
    }
    let Ok(file) = File::open(&path) else { return not_found() };
    let response = with_header(Response::from_file(file).boxed(), "Content-Type", content_type(&path));
    with_header(response, "Cache-Control", "no-cache")
}

/// `None` for an address that leads out of the site.
fn relative_path(address: &str) -> Option<PathBuf> {
    let path = PathBuf::from(percent_decode_str(address).decode_utf8().ok()?.trim_start_matches('/'));
    path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
}

fn with_header(mut response: ResponseBox, name: &str, value: &str) -> ResponseBox {
    if let Ok(header) = Header::from_bytes(name, value) {
        response.add_header(header);
    }
    response
}

fn content_type(path: &Path) -> &'static str {
    match path.extension().and_then(|ending| ending.to_str()).unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "ledger" | "play" | "txt" | "md" => "text/plain; charset=utf-8",
        "json" | "webmanifest" => "application/json",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::answer;
    use crate::workspace;

    #[test]
    fn only_files_inside_the_site_are_served() {
        let status = |url| answer(&workspace::root().join("xtask"), url).status_code().0;
        assert_eq!(status("/Cargo%2Etoml?embed"), 200);
        assert_eq!(status("/src"), 302);
        assert_eq!(status("/missing"), 404);
        assert_eq!(status("/../Cargo.toml"), 404);
        assert_eq!(status("/src/%2e%2e/%2e%2e/Cargo.toml"), 404);
    }
}
