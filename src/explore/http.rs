//! HTTP, and who may speak it.
//!
//! Any web site that the user visits can send requests to loopback. Such a request has a foreign
//! `Origin` or, if the site has pointed its own name here, a foreign `Host`.

use super::Server;
use super::api::{self, Answer, Refusal};
use oxhttp::model::header::{CONTENT_TYPE, HOST, ORIGIN};
use oxhttp::model::{Body, HeaderName, HeaderValue, Method, Request, Response, StatusCode};
use serde_json::json;
use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// Tried first, so that a bookmark outlives the process.
const USUAL_PORT: u16 = 8181;
const LONGEST_BODY: u64 = 2 << 20;
/// Further connections wait, and further requests are refused.
const CONNECTIONS_AT_ONCE: usize = 128;
const REQUESTS_AT_ONCE: usize = 16;
const SILENCE: Duration = Duration::from_secs(60);

const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// Returns the port.
pub fn listen(server: &Arc<Server>, port: Option<u16>) -> io::Result<u16> {
    let listen_on = |port: u16| {
        // The crate does not tell which port the system chose, so that is found out first.
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
        let (server, requests) = (server.clone(), AtomicUsize::new(0));
        oxhttp::Server::new(move |request| respond(&server, port, &requests, request))
            .bind((Ipv4Addr::LOCALHOST, port))
            .with_max_concurrent_connections(CONNECTIONS_AT_ONCE)
            .with_global_timeout(SILENCE)
            .spawn()
            .map(|_| port)
    };
    port.map_or_else(|| listen_on(USUAL_PORT).or_else(|_| listen_on(0)), listen_on)
}

fn respond(
    server: &Server,
    port: u16,
    requests: &AtomicUsize,
    request: &mut Request<Body>,
) -> Response<Body> {
    let answer = match (request.method(), request.uri().path()) {
        _ if !is_from_own_page(request, port) => {
            Err(Refusal(StatusCode::FORBIDDEN, "this server answers only its own page".into()))
        }
        (&Method::GET, "/") => {
            return response(StatusCode::OK, "text/html; charset=utf-8", server.page.clone());
        }
        (&Method::POST, "/api") => {
            let answer = if requests.fetch_add(1, Relaxed) < REQUESTS_AT_ONCE {
                call(server, request)
            } else {
                Err(Refusal(StatusCode::TOO_MANY_REQUESTS, "too many requests at once".into()))
            };
            requests.fetch_sub(1, Relaxed);
            answer
        }
        (_, "/" | "/api") => Err(Refusal(StatusCode::METHOD_NOT_ALLOWED, "wrong method".into())),
        _ => Err(Refusal(StatusCode::NOT_FOUND, "there is no such page".into())),
    };
    let (status, body) = match answer {
        Ok(body) => (StatusCode::OK, body),
        Err(Refusal(status, message)) => (status, json!({ "error": message })),
    };
    response(status, "application/json", body.to_string())
}

fn is_from_own_page(request: &Request<Body>, port: u16) -> bool {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let own = ["127.0.0.1", "localhost"].map(|host| match port {
            80 => format!("{scheme}{host}"),
            _ => format!("{scheme}{host}:{port}"),
        });
        own.iter().any(|own| own.as_bytes().eq_ignore_ascii_case(value.as_bytes()))
    };
    let headers = request.headers();
    headers.contains_key(HOST)
        && headers.get_all(HOST).iter().all(|host| is_own(host, ""))
        && headers.get_all(ORIGIN).iter().all(|origin| is_own(origin, "http://"))
}

fn call(server: &Server, request: &mut Request<Body>) -> Answer {
    // A form of another site cannot send this type.
    let kind = request.headers().get(CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
    if !kind.starts_with(b"application/json") {
        return Err(Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "a request must be JSON".into()));
    }
    let mut body = vec![];
    request.body_mut().take(LONGEST_BODY + 1).read_to_end(&mut body).map_err(Refusal::bad)?;
    if body.len() as u64 > LONGEST_BODY {
        let message = format!("a request may have at most {} MiB", LONGEST_BODY >> 20);
        return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    api::answer(server, str::from_utf8(&body).map_err(Refusal::bad)?)
}

fn response(status: StatusCode, kind: &'static str, body: String) -> Response<Body> {
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", kind)]) {
        response
            .headers_mut()
            .insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}
