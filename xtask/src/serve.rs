//! `cargo xtask serve` serves the playground on loopback as soon as it is built, and builds the rest of the site
//! meanwhile.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::thread;

use anyhow::{Context, Result, anyhow};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::dist::{self, Part};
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
    let site = Site::new(dist::build_playground(tools)?);
    let server = Server::from_listener(listen()?, None).map_err(|error| anyhow!(error))?;
    let address = format!("The playground is at http://{}/ (Ctrl-C stops it)", server.server_addr());
    announce(format!("{address}\n    The rest of the site is being built behind it."));
    thread::scope(|scope| {
        scope.spawn(|| {
            site.build_parts(tools);
            // The builds' output has pushed the first notice out of sight.
            announce(&address);
        });
        for request in server.incoming_requests() {
            let response = answer(&site, request.url());
            // An error here is a tab that was closed.
            scope.spawn(move || request.respond(response));
        }
    });
    Ok(())
}

/// A `Site` is a folder whose playground is built, and whose other parts may not be yet.
struct Site {
    folder: PathBuf,
    /// This holds, for each [`Part`], whether its build succeeded, once that has ended.
    built: [OnceLock<bool>; Part::ALL.len()],
}

impl Site {
    fn new(folder: PathBuf) -> Self {
        Self { folder, built: Default::default() }
    }

    /// Builds each part in turn. One that fails stops neither the others nor the server.
    fn build_parts(&self, tools: &Tools) {
        for part in Part::ALL {
            let result = part.build(tools, &self.folder).inspect_err(|error| eprintln!("error: {error:#}"));
            self.built[part as usize].get_or_init(|| result.is_ok());
        }
    }

    /// Gives the page that stands in for a part that is not ready, so that none of it is served half written.
    fn placeholder(&self, part: Part) -> Option<ResponseBox> {
        let (status, head, news) = match self.built[part as usize].get() {
            Some(true) => return None,
            Some(false) => {
                (500, "", "could not be built. The terminal that runs <code>cargo xtask serve</code> says why.")
            }
            None => (
                503,
                "<meta http-equiv=refresh content=3>",
                "are still being built. This page reloads until they are ready.",
            ),
        };
        let page = format!(
            "<!doctype html><html lang=en><meta name=color-scheme content='light dark'>{head}<title>Ledger</title>\
             <body style='font: 18px system-ui; max-width: 36em; margin: 20vh auto'>\
             <p>{} {news}<p><a href=/>Open the playground</a>",
            part.description()
        );
        let response = Response::from_data(page).with_status_code(status).boxed();
        Some(with_header(response, "Content-Type", content_type(Path::new("index.html"))))
    }
}

fn answer(site: &Site, url: &str) -> ResponseBox {
    let not_found = || Response::from_string("not found").with_status_code(404).boxed();
    let address = url.split('?').next().unwrap_or_default();
    let Some(path) = relative_path(address) else { return not_found() };
    if let Some(placeholder) = Part::of(&path).and_then(|part| site.placeholder(part)) {
        return placeholder;
    }
    let mut path = site.folder.join(path);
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

/// Gives the path within the site that an address names, or `None` if it leads out of the site.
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
        "ledger" | "play" | "csv" | "tsv" | "txt" | "md" => "text/plain; charset=utf-8",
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
    use std::fs;

    use super::{Part, Site, answer};
    use crate::workspace;

    #[test]
    fn only_files_inside_the_site_are_served() {
        let status = |url| answer(&Site::new(workspace::root().join("xtask")), url).status_code().0;
        assert_eq!(status("/Cargo%2Etoml?embed"), 200);
        assert_eq!(status("/src"), 302);
        assert_eq!(status("/missing"), 404);
        assert_eq!(status("/../Cargo.toml"), 404);
        assert_eq!(status("/src/%2e%2e/%2e%2e/Cargo.toml"), 404);
    }

    #[test]
    fn a_part_is_served_only_once_it_is_built() {
        let folder = tempfile::tempdir().unwrap();
        for part in ["", "docs", "shooter"] {
            fs::create_dir_all(folder.path().join(part)).unwrap();
            fs::write(folder.path().join(part).join("index.html"), "").unwrap();
        }
        let site = Site::new(folder.path().to_owned());
        let statuses = || ["/", "/docs/", "/shooter/", "/a.tgz"].map(|url| answer(&site, url).status_code().0);
        assert_eq!(statuses(), [200, 503, 503, 503]);
        site.built[Part::Pages as usize].set(true).unwrap();
        site.built[Part::Package as usize].set(false).unwrap();
        assert_eq!(statuses(), [200, 200, 500, 500]);
    }
}
