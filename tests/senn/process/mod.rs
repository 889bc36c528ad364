//! `senn serve` as a process: how it starts, what it logs, and what survives its death.

mod console;
mod crash;
mod inbox;
mod logs;
mod stalling;
mod starting;
mod stopping;
