//! Writes a report to stdout in the format asked for.

use std::io::{ErrorKind, Write};

use anyhow::Context;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::page::Page;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Yaml,
    Markdown,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to write the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t)]
    pub output: Format,
}

impl Format {
    pub fn print(self, report: &impl Serialize, page: impl FnOnce() -> Page) -> anyhow::Result<()> {
        match self {
            Self::Text => write(anstream::stdout(), &page().text()),
            Self::Markdown => print(&page().markdown()),
            Self::Json => print(&(serde_json::to_string_pretty(report)? + "\n")),
            Self::Yaml => print(&serde_saphyr::to_string(report)?),
        }
    }
}

pub fn print(text: &str) -> anyhow::Result<()> {
    write(std::io::stdout(), text)
}

fn write(mut out: impl Write, text: &str) -> anyhow::Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        // `| head` has seen enough, and the exit code still tells the verdict.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}
