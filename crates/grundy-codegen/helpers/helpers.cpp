// What an exported C++ law may call. Each function comes after those that it calls.

inline Int floor_mod(Int a, Int b) { return a % b < 0 ? a % b + b : a % b; }

inline Int floor_div(Int a, Int b) { return a / b - (a % b < 0); }

inline Int magnitude(Int n) { return n < 0 ? -n : n; }

inline Int gcd_of(Int a, Int b) { return b == 0 ? magnitude(a) : gcd_of(b, a % b); }

inline Int bit_at(Int n, Int place) { return place < Int(8 * sizeof n) ? (n >> place) & 1 : n < 0; }

inline Int bit_length(Int n) { return n == 0 ? 0 : 1 + bit_length(n / 2); }

inline Int bit_count(Int n) { return n == 0 ? 0 : (n % 2 != 0) + bit_count(n / 2); }

inline Int power_above(Int n) { return Int(1) << bit_length(n); }

inline Int valuation(Int n, Int base) { return n == 0 || n % base != 0 ? 0 : 1 + valuation(n / base, base); }

inline bool is_power(Int n, Int base) { return n == 1 || (n > 1 && n % base == 0 && is_power(n / base, base)); }

inline Int isqrt(Int n) {
    if (n < 2) return n;
    Int root = Int(1) << ((bit_length(n) + 1) / 2);
    while ((root + n / root) / 2 < root) root = (root + n / root) / 2;
    return root;
}

// The high and the low half of a product.
inline std::pair<__uint128_t, __uint128_t> wide_product(__uint128_t a, __uint128_t b) {
    const __uint128_t low = ~0ULL, first = (a & low) * (b & low);
    const __uint128_t middle = (a >> 64) * (b & low) + (first >> 64);
    const __uint128_t other = (a & low) * (b >> 64) + (middle & low);
    return {(a >> 64) * (b >> 64) + (middle >> 64) + (other >> 64), a * b};
}

// The integer square root of d * x * x, which may need 256 bits.
inline Int root_of_product(Int d, Int x) {
    Int root = 0;
    for (Int bit = Int(1) << 126; bit > 0; bit /= 2)
        if (wide_product(root + bit, root + bit) <= wide_product(d, x * x)) root += bit;
    return root;
}

inline Int triangular_root(Int n) { return (isqrt(8 * n + 1) - 1) / 2; }

inline bool is_square(Int n) { return n >= 0 && isqrt(n) * isqrt(n) == n; }

inline bool is_fibonacci(Int n) { return is_square(5 * n * n + 4) || is_square(5 * n * n - 4); }

inline Int digit_sum(Int n) { return n == 0 ? 0 : n % 10 + digit_sum(n / 10); }

inline Int digit_count(Int n) { return n < 10 ? 1 : 1 + digit_count(n / 10); }

// Miller's test to these bases is exact on 64 bits.
inline bool is_prime(Int n) {
    if (n < 2) return false;
    for (Int base : Row{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Int twos = valuation(n - 1, 2);
        __int128 x = 1, square = base;
        for (Int rest = (n - 1) >> twos; rest > 0; rest /= 2, square = square * square % n)
            if (rest % 2 == 1) x = x * square % n;
        if (x == 1) continue;
        for (; x != n - 1; x = x * x % n)
            if (--twos == 0) return false;
    }
    return true;
}

inline Int primes_up_to(Int n) {
    Int count = 0;
    for (; n > 1; --n) count += is_prime(n);
    return count;
}

inline Row sorted(Row row) {
    std::sort(row.begin(), row.end());
    return row;
}

inline Row distinct(const Row& given) {
    Row row = sorted(given);
    row.erase(std::unique(row.begin(), row.end()), row.end());
    return row;
}

template <class Items>
Int length(const Items& items) { return items.size(); }

inline Int count_of(const Row& row, Int item) { return std::count(row.begin(), row.end(), item); }

// By Pollard's rho.
inline Row prime_factors(Int n) {
    if (n < 2 || is_prime(n)) return n < 2 ? Row{} : Row{n};
    Int factor = n % 2 == 0 ? 2 : n;
    for (Int step = 1; factor == n; ++step) {
        auto next = [&](__int128 x) { return Int((x * x + step) % n); };
        Int slow = 2, fast = 2;
        do slow = next(slow), fast = next(next(fast));
        while ((factor = gcd_of(slow - fast, n)) == 1);
    }
    Row factors = prime_factors(factor);
    for (Int prime : prime_factors(n / factor)) factors.push_back(prime);
    return sorted(factors);
}

inline Int factor_count(Int n) { return length(prime_factors(n)); }

inline Int distinct_factor_count(Int n) { return length(distinct(prime_factors(n))); }

inline Int least_factor(Int n) { return n < 2 ? 1 : prime_factors(n)[0]; }

inline Int divisor_count(Int n) {
    Int count = n > 0;
    for (Int prime : distinct(prime_factors(n))) count *= valuation(n, prime) + 1;
    return count;
}

inline Int entry(const Row& table, Int index) { return table[index]; }

template <class Item>
bool is_among(const Item& item, const std::vector<Item>& items) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

template <class Function>
Row each(Row row, Function function) {
    for (Int& item : row) item = function(item);
    return row;
}

template <class Function>
Row each_numbered(Row row, Function function) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = function(row[i], i);
    return row;
}

template <class Records, class Function>
Row each_record(const Records& records, Function function) {
    Row row;
    for (const auto& record : records) row.push_back(std::apply(function, record));
    return row;
}

inline Row below(Int end) {
    Row row;
    for (Int item = 0; item < end; ++item) row.push_back(item);
    return row;
}

// Python's row[start::step].
inline Row stride(const Row& row, Int start, Int step) {
    Row chosen;
    for (Int i = start < 0 ? length(row) + start : start; 0 <= i && i < length(row); i += step)
        chosen.push_back(row[i]);
    return chosen;
}

// A negative index counts from the end.
inline Int nth_or_zero(const Row& row, Int index) {
    if (index < 0) index += length(row);
    return 0 <= index && index < length(row) ? row[index] : 0;
}

inline Row gaps(Row row) {
    for (Int i = length(row) - 1; i > 0; --i) row[i] -= row[i - 1];
    return row;
}

// The lengths of the runs of one item.
inline Row runs(const Row& row, Int item) {
    Row lengths;
    for (Int i = 0; i < length(row); ++i) {
        if (row[i] != item) continue;
        if (i == 0 || row[i - 1] != item) lengths.push_back(0);
        ++lengths.back();
    }
    return lengths;
}

inline Int sum_of(const Row& row) {
    Int total = 0;
    for (Int item : row) total += item;
    return total;
}

inline Int xor_of(const Row& row) {
    Int total = 0;
    for (Int item : row) total ^= item;
    return total;
}

inline Int least_of(const Row& row) { return row.empty() ? 0 : *std::min_element(row.begin(), row.end()); }

inline Int greatest_of(const Row& row) { return row.empty() ? 0 : *std::max_element(row.begin(), row.end()); }

inline Int common_divisor(const Row& row) {
    Int common = 0;
    for (Int item : row) common = gcd_of(common, item);
    return common;
}

inline bool all_hold(const Row& row) { return count_of(row, 0) == 0; }

inline bool any_holds(const Row& row) { return count_of(row, 0) < length(row); }

// The least number from `least` up that is not in the row.
inline Int mex(const Row& row, Int least) {
    for (Int item : sorted(row)) least += item == least;
    return least;
}

inline Int leading_run(const Row& row, Int item) {
    Int run = 0;
    while (run < length(row) && row[run] == item) ++run;
    return run;
}

inline Int count_in_sorted(const Row& row, Int item) {
    return std::upper_bound(row.begin(), row.end(), item) - std::lower_bound(row.begin(), row.end(), item);
}

// Those within each half, and those between the halves.
inline Int inversions(const Row& row) {
    if (row.size() < 2) return 0;
    const Row left(row.begin(), row.begin() + row.size() / 2), right(row.begin() + row.size() / 2, row.end());
    const Row rising = sorted(right);
    Int count = inversions(left) + inversions(right);
    for (Int item : left) count += std::lower_bound(rising.begin(), rising.end(), item) - rising.begin();
    return count;
}
