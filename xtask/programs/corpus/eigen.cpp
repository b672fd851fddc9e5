// Dense and sparse linear solvers, instantiated from Eigen's templates.
#include <Eigen/Dense>
#include <Eigen/IterativeLinearSolvers>

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

VectorXd solve_square(const MatrixXd &a, const VectorXd &b) {
  return a.partialPivLu().solve(b);
}

VectorXd solve_least_squares(const MatrixXd &a, const VectorXd &b) {
  return a.householderQr().solve(b);
}

VectorXd solve_sparse(const Sparse &a, const VectorXd &b) {
  Eigen::ConjugateGradient<Sparse> solver(a);
  return solver.solve(b);
}
