//! The way to the server: straight, or through the proxy that the environment names.
//!
//! Left alone, ureq takes any proxy variable for any scheme, and asks for a tunnel even for plain
//! http, which proxies commonly refuse on port 80.

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::typestate::{AgentScope, WithBody};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error, Proxy, ProxyProtocol, RequestBuilder};

use crate::base::notice;

#[derive(Clone)]
pub struct Route {
    agent: Agent,
    /// Where requests are sent: the server, or a proxy that forwards them.
    first_hop: Uri,
    headers: Vec<(&'static str, String)>,
}

impl Route {
    pub fn new(address: &Uri, config: ConfigBuilder<AgentScope>) -> Self {
        let proxy = proxy_for(address);
        match proxy.as_ref().filter(|_| address.scheme_str() == Some("http")) {
            Some(proxy) => Self::forwarded(address, proxy, config),
            None => {
                let agent = config.proxy(proxy).build().into();
                Self { agent, first_hop: address.clone(), headers: Vec::new() }
            }
        }
    }

    fn forwarded(address: &Uri, proxy: &Proxy, config: ConfigBuilder<AgentScope>) -> Self {
        let authority = address.authority().map_or("", |authority| authority.as_str());
        let (login, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let scheme = if proxy.protocol() == ProxyProtocol::Https { "https" } else { "http" };
        let path = address.path_and_query().map_or("/", |path| path.as_str());
        let first_hop = format!("{scheme}://{login}{}:{}{path}", proxy.host(), proxy.port());
        let mut headers = vec![("host", host.to_owned())];
        headers.extend(proxy.username().map(|user| {
            let login = format!("{user}:{}", proxy.password().unwrap_or_default());
            ("proxy-authorization", format!("Basic {}", BASE64_STANDARD.encode(login)))
        }));
        let connector = DefaultConnector::new().chain(Origin(format!("http://{host}")));
        let agent =
            Agent::with_parts(config.proxy(None).build(), connector, DefaultResolver::default());
        Self { agent, first_hop: first_hop.parse().unwrap_or_default(), headers }
    }

    pub fn post(&self) -> RequestBuilder<WithBody> {
        let request = self.agent.post(&self.first_hop);
        self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }
}

fn proxy_for(address: &Uri) -> Option<Proxy> {
    let is_local = matches!(address.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
    // Only a proxy that ureq itself took from the environment knows `no_proxy`.
    if is_local || Proxy::try_from_env().is_some_and(|any| any.is_no_proxy(address)) {
        return None;
    }
    let names = [format!("{}_proxy", address.scheme_str()?), "all_proxy".into()];
    let (name, value) =
        names.into_iter().flat_map(|name| [name.clone(), name.to_uppercase()]).find_map(
            |name| Some((name.clone(), std::env::var(name).ok().filter(|it| !it.is_empty())?)),
        )?;
    let proxy = Proxy::new(&value)
        .ok()
        .filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
    if proxy.is_none() {
        notice::warn(format_args!("{name} is no http or https proxy, so it is not used"));
    }
    proxy
}

/// The server's scheme and host, which a proxy needs before the path in each request's first line.
#[derive(Debug, Clone)]
struct Origin(String);

impl<T: Transport> Connector<T> for Origin {
    type Out = Forwarding<T>;

    fn connect(&self, _: &ConnectionDetails, to: Option<T>) -> Result<Option<Self::Out>, Error> {
        Ok(to.map(|proxy| Forwarding { proxy, origin: self.clone() }))
    }
}

#[derive(Debug)]
struct Forwarding<T> {
    proxy: T,
    origin: Origin,
}

impl<T: Transport> Transport for Forwarding<T> {
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        const METHOD: &[u8] = b"POST ";
        // A request's head is sent on its own, and no body begins like one.
        let output = self.proxy.buffers().output();
        let Some(rest) = output[..amount].strip_prefix(METHOD) else {
            return self.proxy.transmit_output(amount, timeout);
        };
        let (head, room) = ([METHOD, self.origin.0.as_bytes(), rest].concat(), output.len());
        head.chunks(room).try_for_each(|part| {
            self.proxy.buffers().output()[..part.len()].copy_from_slice(part);
            self.proxy.transmit_output(part.len(), timeout)
        })
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.proxy.buffers()
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.proxy.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.proxy.is_open()
    }

    fn is_tls(&self) -> bool {
        self.proxy.is_tls()
    }
}
