#include "common.h"

int main() {
    int size = next_number();
    std::vector<std::vector<int>> sg(size + 1, std::vector<int>(size + 1));
    Mex mex;
    long long total = 0;
    for (int a = 0; a <= size; ++a)
        for (int b = 0; b <= size; ++b) {
            for (int k = 1; k <= a; ++k) mex.add(sg[a - k][b]);
            for (int k = 1; k <= b; ++k) mex.add(sg[a][b - k]);
            for (int k = 1; k <= a && 2 * k <= b; ++k) mex.add(sg[a - k][b - 2 * k]);
            total += sg[a][b] = mex.take();
        }
    std::printf("%lld\n", total);
}
