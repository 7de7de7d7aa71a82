//! `uttt verify`.

use super::output::{self, Cell, Output, OutputOptions};
use super::status::open_named;
use anyhow::{Context, Result};
use std::io;
use std::path::{Path, PathBuf};
use uttt::render::{self, words};
use uttt::{CertificateError, Claim, MAX_CERTIFICATE_BYTES};

pub const EXAMPLES: &str = "Example:
  uttt solve \"$POSITION\" --certificate proof.txt
  uttt verify proof.txt";

#[derive(clap::Args)]
pub struct Arguments {
    /// The proof; `-` is standard input
    certificate: PathBuf,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(Arguments { certificate, output }: &Arguments) -> Result<()> {
    output::protect("--output", output.path(), &[("the certificate", Some(certificate))])?;
    let checked = if certificate == Path::new("-") {
        uttt::verify(io::stdin().lock())
    } else {
        let file = open_named(certificate)?;
        if file.metadata()?.len() > MAX_CERTIFICATE_BYTES {
            Err(CertificateError::TooLarge)
        } else {
            uttt::verify(file)
        }
    };
    let Claim { position, value, .. } =
        checked.with_context(|| format!("{} is refused", certificate.display()))?;
    let mut output = Output::open(output, vec!["position", "rules", "result"])?;
    if output.is_text() {
        let (side, rules) = (position.side_to_move(), position.rules());
        let proved = words::value(value, side);
        output.text(&render::board(&position));
        output.text(&format!("\nPosition:  {position}\nRules:     {rules}\nProved:    {proved} (result for {side}: {value})\n"));
    } else {
        output.row(&[Cell::text(position), Cell::text(position.rules()), Cell::text(value)])?;
    }
    output.finish(true)
}
