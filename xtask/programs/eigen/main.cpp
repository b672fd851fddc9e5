// Solves dense systems of several sizes and a sparse one with Eigen. The argument counts the rounds.
#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

VectorXd solve_square(const MatrixXd &a, const VectorXd &b);
VectorXd solve_least_squares(const MatrixXd &a, const VectorXd &b);
VectorXd solve_sparse(const Sparse &a, const VectorXd &b);

static double draw() {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return int(state >> 40) / 8388608.0 - 1;
}

template <class Dense> static Dense random(int rows, int columns) {
  Dense values(rows, columns);
  for (int i = 0; i < values.size(); i++)
    values.data()[i] = draw();
  return values;
}

// The five-point Laplacian of a square grid.
static Sparse laplacian(int side) {
  Sparse a(side * side, side * side);
  for (int column = 0; column < side * side; column++) {
    a.startVec(column);
    for (int row : {column - side, column - 1, column, column + 1, column + side}) {
      bool is_in_line = row % side == column % side || row / side == column / side;
      if (row >= 0 && row < side * side && is_in_line)
        a.insertBack(row, column) = row == column ? 4 : -1;
    }
  }
  a.finalize();
  return a;
}

// Every size gets about the same time.
static void solve_dense(int size, int times) {
  MatrixXd square = random<MatrixXd>(size, size), tall = random<MatrixXd>(size + size / 2, size);
  double exact = 0, fitted = 0;
  for (int i = 0; i < times; i++) {
    exact += solve_square(square, random<VectorXd>(square.rows(), 1)).sum();
    fitted += solve_least_squares(tall, random<VectorXd>(tall.rows(), 1)).sum();
  }
  printf("%d unknowns: %a by LU, %a by QR\n", size, exact, fitted);
}

int main(int argc, char **argv) {
  // The sizes of blocks, and so the rounding, would otherwise depend on the processor.
  Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 4 << 20);
  Sparse grid = laplacian(90);
  for (int rounds = argc > 1 ? atoi(argv[1]) : 1; rounds > 0; rounds--) {
    solve_dense(8, 6000);
    solve_dense(40, 300);
    solve_dense(240, 3);
    printf("grid: %a\n", solve_sparse(grid, random<VectorXd>(grid.rows(), 1)).sum());
  }
}
