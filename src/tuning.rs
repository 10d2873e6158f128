//! The sizes at which the solver changes its method. No answer depends on them, which the tests check by running with
//! both [`Tuning::default`] and [`Tuning::tiny`].

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How many threads a search may use, or 0 for as many as there are cores.
    pub threads: usize,
    /// Whether the first thread now and then waits for the second, which would get no share of a small search.
    pub waits_for_second_thread: bool,
    /// The iterations of a fold or a loop before it is compiled: the first time, and after that.
    pub compile_after: [u64; 2],
    /// The turns of a compiled loop in one call. After a fault, the interpreter repeats at most so many.
    pub loop_turns: u64,
    /// The positions that a search meets whose `param`s lie in memory, before they are compiled in.
    pub specialise_after: u64,
    /// A guard on fewer values than this is tried one value at a time.
    pub least_batch: i64,
    /// A dense table up to this volume is taken however thinly it is filled: what is never touched takes no memory.
    pub dense_volume: usize,
    /// The positions below one that is asked about, from which the rules are read for a sieve.
    pub sieve_volume: u64,
    /// The positions settled before rows get code of their own.
    pub compile_rows_after: u64,
    /// What a search must earn before its table is filled in order.
    pub fill_credit: i64,
    /// The longest runs, of one part and of two, that cost less to scan than to look up.
    pub short_runs: [i64; 2],
    /// The entries scanned before the way of keeping lines is first reviewed.
    pub line_trial: u64,
    /// The entries wanted at one stride before the table is transposed for it.
    pub transpose_after: usize,
    /// The positions that a search of a hash table settles before it changes method or starts a second thread.
    pub hashed_trial: u64,
    /// In a regular graph, canonical forms cost more than they save. So many pieces get one all the same, since earlier
    /// questions may have met them.
    pub pieces_by_shape: u64,
    /// Misère play keeps every graph, and small ones come in thousands. Only larger ones get tables of their symmetries.
    pub small_graph: usize,
    /// Showing that play ends can cost far more than a small query. So it waits for a long search, or so many queries.
    pub analyse_after: u64,
    /// The rules of a game of two ints are compared with Euclid's once a question has an int of this size.
    pub euclid_from: i64,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            threads: 0,
            waits_for_second_thread: false,
            // Compiling takes as long as some 50,000 iterations, and a fold may come round often.
            compile_after: [16_000, 128_000],
            loop_turns: 1 << 12,
            specialise_after: 1 << 18,
            least_batch: 64,
            dense_volume: 1 << 27,
            sieve_volume: 1 << 14,
            compile_rows_after: 8_000,
            fill_credit: 1 << 15,
            short_runs: [48, 40],
            line_trial: 1 << 15,
            transpose_after: 1 << 12,
            hashed_trial: 10_000,
            pieces_by_shape: 1000,
            small_graph: 24,
            analyse_after: 1 << 10,
            euclid_from: 1 << 12,
        }
    }
}

impl Tuning {
    /// Lets games that are small enough for `--plain` reach every method.
    pub fn tiny() -> Tuning {
        Tuning {
            threads: 2,
            waits_for_second_thread: true,
            compile_after: [2, 2],
            loop_turns: 3,
            specialise_after: 1 << 6,
            least_batch: 3,
            dense_volume: 1 << 18,
            sieve_volume: 1 << 9,
            compile_rows_after: 8,
            fill_credit: 16,
            short_runs: [6, 6],
            line_trial: 1 << 8,
            transpose_after: 0,
            hashed_trial: 4,
            pieces_by_shape: 4,
            small_graph: 4,
            analyse_after: 1,
            euclid_from: 1,
        }
    }
}
