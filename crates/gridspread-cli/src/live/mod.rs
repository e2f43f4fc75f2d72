//! `--live` and `gridspread live`: a server on this machine for a page that edits a job.

mod gate;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::time::Duration;

use clap::{ArgMatches, Args};
use gridspread_job::Error;
use gridspread_job::live::{CommandLine, Model, Session};
use gridspread_job::options::OUTPUT;

use crate::console::{Console, Result};
use crate::models::Job;
use gate::Gate;
use routes::Site;

/// Longer than a browser keeps an idle connection, so that it never meets one that has timed out.
const PATIENCE: Duration = Duration::from_secs(600);
const MOST_CONNECTIONS: usize = 128;

// A model's job, or the page that edits it. A doc comment here would replace the model's help.
#[derive(Args)]
pub struct Editable<O: Args> {
    #[command(flatten)]
    job: Job<O>,

    /// Serve a page on this machine in which to edit the job and see the result at once
    #[arg(long, conflicts_with_all = ["steps", "play", "json"], help_heading = OUTPUT)]
    live: bool,

    /// The port for --live [default: any free one]
    #[arg(long, value_name = "N", requires = "live", help_heading = OUTPUT)]
    port: Option<u16>,
}

/// Serve a page on this machine in which to try every model, with no file
#[derive(Args)]
pub struct Start {
    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl<O: Args> Editable<O> {
    /// Runs the job `once`, unless it is to be live. `matches` are those of the whole command.
    pub fn run(
        &self,
        once: fn(&Job<O>, &mut Console) -> Result<()>,
        matches: &ArgMatches,
        console: &mut Console,
    ) -> Result<()> {
        if !self.live {
            return once(&self.job, console);
        }
        let (name, matches) = matches.subcommand().expect("a job is a subcommand");
        let model = Model::named(name).expect("each model has its own name");
        let line = CommandLine::typed(model, matches)?;
        let port = free_port(self.port)?;
        let session = console.with_progress("Solving", |monitor| Session::open(line, monitor))?;
        console.warn(session.warnings());
        serve(Site::of_job(model, session), port, &format!("{name}/"), console)
    }
}

impl Start {
    pub fn run(&self, console: &mut Console) -> Result<()> {
        serve(Site::with_start_page(), free_port(self.port)?, "", console)
    }
}

/// The server does not tell which port it was given, so one is tried first.
fn free_port(wanted: Option<u16>) -> Result<u16> {
    let port = wanted.unwrap_or(0);
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|it| it.local_addr());
    Ok(address.map_err(|cause| cannot_listen(port, &cause))?.port())
}

fn cannot_listen(port: u16, cause: &io::Error) -> Error {
    Error::os(Path::new(&format!("`$port` {port}")), cause)
}

fn serve(site: Site, port: u16, page: &str, console: &mut Console) -> Result<()> {
    let gate = Gate::new(port).map_err(|why| Error::input(format!("no token was made: {why}")))?;
    let address = format!("{}{page}", gate.address());
    oxhttp::Server::new(move |request| gate.serve(request, |request| site.respond(request)))
        .bind((Ipv4Addr::LOCALHOST, port))
        .with_global_timeout(PATIENCE)
        .with_max_concurrent_connections(MOST_CONNECTIONS)
        .spawn()
        .map_err(|cause| cannot_listen(port, &cause))?;
    console.announce_and_wait(address)
}
