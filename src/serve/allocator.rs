//! Has glibc's allocator give back what the server has freed, which halves its memory.
//!
//! Other allocators do not keep to a limit on the address space, which parsers run under: mimalloc
//! gets round it, and jemalloc reaches it early.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

const ARENAS: &str = "MALLOC_ARENA_MAX";
/// Few arenas, whose free memory any thread can use, and large blocks straight from the kernel.
const SETTINGS: [(&str, &str); 2] = [(ARENAS, "2"), ("MALLOC_MMAP_THRESHOLD_", "131072")];

/// glibc reads its settings as a program starts, so the process starts anew, under the same id. It
/// goes on as it is if it has such settings, or if that fails.
pub fn restart_with_settings() {
    if cfg!(all(target_os = "linux", target_env = "gnu"))
        && env::var_os(ARENAS).is_none()
        && let Ok(program) = env::current_exe()
    {
        drop(Command::new(program).args(env::args_os().skip(1)).envs(SETTINGS).exec());
    }
}
