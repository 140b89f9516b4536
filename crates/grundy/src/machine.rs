//! How much memory and how many cores this process may use.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

const MIB: u64 = 1 << 20;
/// The program's own code, stacks and buffers, which no budget counts.
const PROGRAM: u64 = 24 * MIB;
/// The address space that the system allocator and a stack take for each further thread.
const THREAD_ADDRESS_SPACE: u64 = 66 * MIB;

/// The limits as they were when first asked.
pub(crate) struct Machine {
    /// The least of the physical memory and every limit on the process.
    allowed: u64,
    /// What can be had without being killed or pushing other programs out.
    safe: u64,
    threads: usize,
}

impl Machine {
    pub(crate) fn get() -> &'static Self {
        static MACHINE: OnceLock<Machine> = OnceLock::new();
        MACHINE.get_or_init(Self::measure)
    }

    pub(crate) fn default_memory(&self) -> usize {
        usize::try_from(self.allowed / 2).unwrap_or(usize::MAX).min(self.most_memory())
    }

    pub(crate) fn most_memory(&self) -> usize {
        usize::try_from(self.safe).unwrap_or(usize::MAX).min(isize::MAX as usize)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    fn measure() -> Self {
        let (total, available) = sysinfo::System::new().map_or((0, 0), |mut system| {
            system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
            (system.total_memory(), system.available_memory())
        });
        let known = |bytes: u64| (bytes > 0).then_some(bytes);
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let groups = control_groups(&groups, Path::new("/sys/fs/cgroup"));
        let (data, address_space) = process_limits();
        let limits = [known(total), data, address_space].into_iter().flatten();
        let allowed =
            limits.chain(groups.iter().map(|group| group.limit)).min().unwrap_or(4096 * MIB);
        // A host such as Python may hold far more than the program does.
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let left = |limit: u64, key| {
            limit.saturating_sub((statistic(&status, key) << 10).saturating_sub(PROGRAM))
        };
        let address_space = address_space.map(|limit| left(limit, "VmSize:"));
        let free =
            [known(available), data.map(|limit| left(limit, "VmData:"))].into_iter().flatten();
        let mut usable = free.chain(groups.iter().map(ControlGroup::free)).fold(allowed, u64::min);
        let mut threads = std::thread::available_parallelism().map_or(1, usize::from);
        if let Some(space) = address_space {
            threads = threads.min((space / 8 / THREAD_ADDRESS_SPACE).max(1) as usize);
            let workers = if threads > 1 { threads as u64 } else { 0 };
            usable = usable.min(space - (THREAD_ADDRESS_SPACE * (workers + 1)).min(space / 2));
        }
        // An eighth stays free for what the allocator wastes.
        let safe = (usable.saturating_sub(PROGRAM) / 8 * 7).max(usable / 8);
        Self { allowed, safe, threads }
    }
}

/// The limits on the data segment and on the address space.
#[cfg(unix)]
fn process_limits() -> (Option<u64>, Option<u64>) {
    use rustix::process::{Resource, getrlimit};
    (getrlimit(Resource::Data).current, getrlimit(Resource::As).current)
}

#[cfg(not(unix))]
fn process_limits() -> (Option<u64>, Option<u64>) {
    (None, None)
}

/// A control group that limits memory.
///
/// `sysinfo` cannot give this: its free memory counts the page cache as used, and its resident
/// memory leaves out the other children of a group above.
#[derive(Debug, PartialEq, Eq)]
struct ControlGroup {
    limit: u64,
    /// Without the caches that the kernel drops on demand.
    used: u64,
}

impl ControlGroup {
    fn free(&self) -> u64 {
        self.limit.saturating_sub(self.used)
    }
}

/// The process's control groups and their ancestors, in either version, where they have a limit.
/// `groups` is the text of `/proc/self/cgroup`, and `root` is where they are mounted.
fn control_groups(groups: &str, root: &Path) -> Vec<ControlGroup> {
    let of_line = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limit, usage, caches): (_, _, _, &[&str]) = match controllers {
            "" => (
                root.to_path_buf(),
                "memory.max",
                "memory.current",
                &["active_file", "inactive_file", "slab_reclaimable"],
            ),
            _ if controllers.split(',').any(|name| name == "memory") => (
                root.join("memory"),
                "memory.limit_in_bytes",
                "memory.usage_in_bytes",
                &["total_active_file", "total_inactive_file"],
            ),
            _ => return None,
        };
        let measure = |group: &Path| {
            let read = |file| fs::read_to_string(mount.join(group).join(file)).unwrap_or_default();
            let number = |file| read(file).trim().parse::<u64>().ok();
            let (limit, statistics) = (number(limit)?, read("memory.stat"));
            let cached = caches.iter().map(|key| statistic(&statistics, key)).sum();
            Some(ControlGroup { limit, used: number(usage).unwrap_or(0).saturating_sub(cached) })
        };
        // In a container the path may not exist, and the mount's own root has the limit.
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        Some(groups.filter_map(measure).collect::<Vec<_>>())
    };
    groups.lines().filter_map(of_line).flatten().collect()
}

/// The number after `key` on a line of one of the kernel's tables, or 0.
fn statistic(table: &str, key: &str) -> u64 {
    let of_line = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().filter(|&first| first == key).and(words.next())?.parse().ok()
    };
    table.lines().find_map(of_line).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_control_group_has_its_limit_less_what_it_cannot_reclaim() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "5000\n"),
            ("a/memory.current", "4900\n"),
            (
                "a/memory.stat",
                "anon 3000\nfile 1900\nshmem 400\ninactive_file 1000\nactive_file 500\n",
            ),
            ("a/b/memory.max", "max\n"),
            ("a/b/c/memory.max", "3000\n"),
            ("a/b/c/memory.current", "100\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
            ("memory/memory.usage_in_bytes", "6000\n"),
            ("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 2000\n"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let room = |groups| {
            let groups = control_groups(groups, root.path());
            groups.iter().map(|group| (group.limit, group.free())).collect::<Vec<_>>()
        };
        assert_eq!(room("0::/a/b/c\n"), [(3000, 2900), (5000, 1600)]);
        assert_eq!(room("3:cpu:/a\n4:memory:/docker/1f\n0::/\n"), [(7000, 3000)]);
        assert_eq!(room("0::/\n"), []);
    }
}
