#include "common.h"

int main() {
    int size = next_number();
    const int steps[4][2] = {{2, 1}, {1, 2}, {1, 0}, {0, 3}};
    std::vector<std::vector<int>> sg(size + 1, std::vector<int>(size + 1));
    Mex mex;
    for (int x = 0; x <= size; ++x)
        for (int y = 0; y <= size; ++y) {
            for (auto [dx, dy] : steps)
                if (dx <= x && dy <= y) mex.add(sg[x - dx][y - dy]);
            sg[x][y] = mex.take();
        }
    std::printf("%d\n", sg[size][size]);
}
