#include "common.h"

int main() {
    int size = next_number();
    std::vector<std::vector<int>> before(size);
    std::vector<int> open(size), remoteness(size, -1), queue;
    for (int v = 0; v < size; ++v) {
        open[v] = v % 4;
        for (int k = 1; k <= open[v]; ++k) before[(1LL * v * (k + 2) + k) % size].push_back(v);
        if (open[v] == 0) remoteness[v] = 0, queue.push_back(v);
    }
    long long total = 0;
    for (size_t next = 0; next < queue.size(); ++next) {
        int v = queue[next];
        total += remoteness[v];
        for (int u : before[v])
            if (remoteness[u] < 0 && (remoteness[v] % 2 == 0 || --open[u] == 0))
                remoteness[u] = remoteness[v] + 1, queue.push_back(u);
    }
    std::printf("%lld\n", total);
}
