#include "common.h"

int main() {
    int size = next_number();
    std::vector<int> sg(size + 1);
    Mex mex;
    long long total = 0;
    for (int n = 0; n <= size; ++n) {
        for (int rest = n; rest > 0; rest /= 10)
            if (rest % 10) mex.add(sg[n - rest % 10]);
        total += sg[n] = mex.take();
    }
    std::printf("%lld\n", total);
}
