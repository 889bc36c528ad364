use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::NamedTempFile;

use crate::harness::Server;

/// A server whose data directory is an ext4 image on a loop device.
pub struct OnImage {
    pub server: Server,
    image: NamedTempFile,
    flags: &'static [&'static str],
}

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
}

impl OnImage {
    pub fn start(megabytes: u64, flags: &'static [&'static str]) -> Self {
        let (mut server, image) = (Server::start(flags), NamedTempFile::new().unwrap());
        server.kill();
        image.as_file().set_len(megabytes << 20).unwrap();
        // No blocks are kept for root, or a full disk would not be full for this test.
        run(Command::new("mkfs.ext4").args(["-q", "-b", "4096", "-m", "0"]).arg(image.path()));
        let mut own = Self { server, image, flags };
        own.mount();
        own.restart();
        own
    }

    pub fn restart(&mut self) {
        self.server.restart(self.flags);
    }

    /// Drops all that is not on the disk yet, and ends the server. The disk then comes up again.
    pub fn cut_power(&mut self) {
        // Without `-f`, neither the file system's journal nor any file's data is written first.
        run(Command::new("xfs_io").args(["-x", "-c", "shutdown"]).arg(self.server.data_dir()));
        self.server.kill();
        run(Command::new("umount").arg(self.server.data_dir()));
        self.mount();
    }

    /// Writes some files to the disk ahead of the others, as the system may at any time.
    pub fn write_some_back(&self, random: &mut fastrand::Rng) {
        let entries = fs::read_dir(self.server.data_dir().join("services")).unwrap();
        let paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
        for file in
            paths.iter().filter(|_| random.u8(..4) == 0).filter_map(|it| File::open(it).ok())
        {
            file.sync_all().unwrap();
        }
    }

    fn mount(&self) {
        run(Command::new("mount")
            .args(["-o", "loop"])
            .arg(self.image.path())
            .arg(self.server.data_dir()));
    }
}

impl Drop for OnImage {
    fn drop(&mut self) {
        self.server.kill();
        Command::new("umount").arg(self.server.data_dir()).status().ok();
    }
}
