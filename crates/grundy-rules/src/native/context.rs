//! The state that compiled code shares with the routines that it calls.
//!
//! Compiled code reaches memory only through this state: buffers in the arena, whose every index is
//! checked; literals; the output; and a grid. A routine reports trouble by setting `stop`.

use std::ops::ControlFlow;

use foldhash::HashMap;
use grundy_core::{Budget, Error, ErrorKind, Reservation};

use crate::characters::character_class;
use crate::fault::extend_trace;
use crate::ir::{MAX_WORDS, SiteId};

/// The rounds of loops that count as the work of one move.
pub(super) const ROUNDS_PER_MOVE: u64 = 16;
/// The rounds of loops between two checks of the budget.
pub(super) const FUEL: i64 = 1 << 14;

/// A buffer is these four words, and then usually its items.
pub(super) mod header {
    pub(crate) const LENGTH: i32 = 0;
    pub(crate) const CAPACITY: i32 = 8;
    pub(crate) const ITEMS: i32 = 16;
    pub(crate) const BITS: i32 = 24;
    pub(crate) const BYTES: i64 = 32;
}

/// Why compiled code stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i64)]
pub(super) enum Stop {
    None,
    /// At a site of its own, with `operands`.
    Failure,
    Recursion,
    /// The arena lacks `operands[0]` bytes.
    ArenaFull,
    OutputFull,
    /// A routine left an error in `Host::error`.
    Error,
    /// The sink wants no more.
    Enough,
}

/// Addresses are kept as integers, since compiled code does the arithmetic on them.
#[repr(C)]
pub(super) struct Context {
    /// The free part of the arena.
    pub(super) top: usize,
    pub(super) end: usize,
    /// The lowest object that was made to refer to newer memory since the innermost loop's round
    /// began. A round's memory is given back unless that object is older than the round.
    pub(super) dirty: usize,
    /// Objects in the arena below this belong to the file's constants.
    pub(super) constants_end: usize,
    pub(super) fuel: i64,
    pub(super) stack_limit: usize,
    pub(super) input: usize,
    pub(super) input_end: usize,
    pub(super) output: usize,
    /// Output past this is handed over at the end of a move.
    pub(super) output_enough: usize,
    pub(super) output_end: usize,
    pub(super) stop: Stop,
    pub(super) operands: [i64; 2],
    /// What a routine answers.
    pub(super) answer: i64,

    /// What a scan writes for each value that it meets.
    pub(super) stamp: i64,
    /// The addresses of a scan's cells and of its stamps. Read from here they stay in registers, where
    /// constants would be made again for each move.
    pub(super) cells: i64,
    pub(super) seen: i64,

    /// What a function returns or yields.
    pub(super) results: [i64; MAX_WORDS],
    /// The `Host` of the run in progress.
    pub(super) host: usize,
}

impl Context {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            top: 0,
            end: 0,
            dirty: 0,
            constants_end: 0,
            fuel: FUEL,
            stack_limit: 0,
            input: 0,
            input_end: 0,
            output: 0,
            output_enough: 0,
            output_end: 0,
            stop: Stop::None,
            operands: [0; 2],
            answer: 0,
            stamp: 0,
            cells: 0,
            seen: 0,
            results: [0; MAX_WORDS],
            host: 0,
        })
    }
}

type Shard = HashMap<Box<[i64]>, Box<[i64]>>;

/// The results that cached functions remember, by the cache's number and the arguments.
#[derive(Default)]
pub(super) struct Caches {
    /// Split, so that no table takes long to grow.
    shards: Vec<Shard>,
    key: Vec<i64>,
    held: Reservation,
}

impl Caches {
    fn shard(&mut self, cache: i64, arguments: &[i64]) -> (&mut Shard, &[i64]) {
        const SHARDS: usize = 61;
        self.shards.resize_with(SHARDS, HashMap::default);
        self.key.clear();
        self.key.push(cache);
        self.key.extend_from_slice(arguments);
        let mixed =
            arguments.iter().fold(0u64, |sum, &word| sum.rotate_left(5).wrapping_add(word as u64));
        (&mut self.shards[(mixed % SHARDS as u64) as usize], &self.key)
    }
}

/// What the routines need during one run.
pub(super) struct Host<'a> {
    pub(super) budget: &'a Budget,
    pub(super) caches: &'a mut Caches,
    pub(super) trace: Vec<SiteId>,
    pub(super) error: Option<Error>,
    /// How often the fuel has run out.
    pub(super) polls: u64,
    /// The same, or 0 once the sink fails for a reason that is no fault of the file's loops.
    pub(super) blamed_polls: u64,
    /// How many polls pass before loops count as steps of the budget.
    pub(super) unbilled_polls: u64,
    pub(super) output_start: usize,
    pub(super) sink: &'a mut dyn FnMut(&[i64]) -> grundy_core::Result<ControlFlow<()>>,
}

/// A routine takes the context and two words, and answers through the context.
pub(super) type Routine = unsafe extern "C" fn(*mut Context, i64, i64);

/// # Safety
/// `context` is the context of a run in progress, whose compiled code is waiting for this call.
unsafe fn enter<'a>(context: *mut Context) -> (&'a mut Context, &'a mut Host<'a>) {
    // SAFETY: nothing else uses the context meanwhile, and `host` is set for the whole of a run.
    unsafe { (&mut *context, &mut *((*context).host as *mut Host<'a>)) }
}

/// # Safety
/// `buffer` is the address of a live buffer whose items are one word wide.
unsafe fn items<'a>(buffer: i64) -> &'a [i64] {
    // SAFETY: a header gives the address and the number of its initialised items.
    unsafe {
        let [length, _, items, _] = *(buffer as *const [usize; 4]);
        std::slice::from_raw_parts(items as *const i64, length)
    }
}

impl Host<'_> {
    fn note(&mut self, result: grundy_core::Result<()>, context: &mut Context) {
        if let Err(error) = result {
            (self.error, context.stop) = (Some(error), Stop::Error);
        }
    }
}

/// Checks the budget, and refills the fuel.
pub(super) unsafe extern "C" fn poll(context: *mut Context, _: i64, _: i64) {
    // SAFETY: compiled code passes its own context.
    let (context, host) = unsafe { enter(context) };
    context.fuel = FUEL;
    host.polls += 1;
    host.blamed_polls += 1;
    if host.polls > host.unbilled_polls {
        host.budget.spend(FUEL as u64 / ROUNDS_PER_MOVE);
    }
    host.note(host.budget.check(), context);
}

/// Notes a site that a stop passes on its way out.
pub(super) unsafe extern "C" fn unwind(context: *mut Context, site: i64, _: i64) {
    // SAFETY: compiled code passes its own context.
    extend_trace(&mut unsafe { enter(context) }.1.trace, site as SiteId);
}

/// Hands the output to the sink, and empties it.
pub(super) unsafe extern "C" fn flush(context: *mut Context, _: i64, _: i64) {
    // SAFETY: compiled code passes its own context.
    let (context, host) = unsafe { enter(context) };
    let length = (context.output - host.output_start) / size_of::<i64>();
    // SAFETY: compiled code has written the output from its start to `context.output`.
    let words = unsafe { std::slice::from_raw_parts(host.output_start as *const i64, length) };
    context.output = host.output_start;
    let result = (host.sink)(words);
    if result.as_ref().is_err_and(|error| error.kind() != ErrorKind::Time) {
        host.blamed_polls = 0;
    }
    match result {
        Ok(ControlFlow::Break(())) => context.stop = Stop::Enough,
        other => host.note(other.map(drop), context),
    }
}

/// Doubles the room in a full buffer whose items are `width` words wide.
pub(super) unsafe extern "C" fn grow(context: *mut Context, buffer: i64, width: i64) {
    // SAFETY: compiled code passes its own context, and a buffer in the arena.
    let (context, [length, capacity, items, _]) =
        unsafe { (enter(context).0, &mut *(buffer as *mut [usize; 4])) };
    let item = width as usize * size_of::<i64>();
    let (used, larger) = (*length * item, 2 * *capacity + 4);
    // The newest object grows where it is.
    let start = if *items + used == context.top { *items } else { context.top };
    if larger * item > context.end - start {
        (context.stop, context.operands[0]) = (Stop::ArenaFull, (larger * item) as i64);
        return;
    }
    if start != *items {
        // SAFETY: the target is free memory of the arena, with room for more than `used` bytes.
        unsafe { std::ptr::copy_nonoverlapping(*items as *const u8, start as *mut u8, used) };
    }
    (*capacity, *items, context.top) = (larger, start, start + larger * item);
    context.dirty = context.dirty.min(buffer as usize);
}

/// Answers whether a cache has the key, and if so leaves its result in `results`.
pub(super) unsafe extern "C" fn recall(context: *mut Context, cache: i64, key: i64) {
    // SAFETY: compiled code passes its own context, and a buffer of integers.
    let ((context, host), key) = unsafe { (enter(context), items(key)) };
    let (shard, key) = host.caches.shard(cache, key);
    let found =
        shard.get(key).inspect(|result| context.results[..result.len()].copy_from_slice(result));
    context.answer = found.is_some().into();
}

/// Has a cache remember the first `answer` words of `results`.
pub(super) unsafe extern "C" fn remember(context: *mut Context, cache: i64, key: i64) {
    // SAFETY: compiled code passes its own context, and a buffer of integers.
    let ((context, host), key) = unsafe { (enter(context), items(key)) };
    let result = &context.results[..context.answer as usize];
    let paid = host.caches.held.grow(144 + size_of_val(key) + size_of_val(result), host.budget);
    if paid.is_ok() {
        let (shard, key) = host.caches.shard(cache, key);
        shard.insert(key.into(), result.into());
    }
    host.note(paid, context);
}

/// Answers `a * b` modulo `answer`.
pub(super) unsafe extern "C" fn multiply_modulo(context: *mut Context, a: i64, b: i64) {
    // SAFETY: compiled code passes its own context.
    let context = unsafe { enter(context) }.0;
    let product = i128::from(a) * i128::from(b);
    context.answer = product.checked_rem(context.answer.into()).unwrap_or_default() as i64;
}

pub(super) unsafe extern "C" fn classify(context: *mut Context, code: i64, _: i64) {
    // SAFETY: compiled code passes its own context.
    unsafe { enter(context) }.0.answer = character_class(code);
}
