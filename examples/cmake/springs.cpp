// A chain of unit springs hangs from a wall, and a unit force pulls at its end, so that node i
// moves by i + 1. Objects free themselves, in the reverse order of their making.
#include <coppice.h>

#include <cmath>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        throw std::runtime_error(coppice_last_message());
    }
}

template <typename Object, typename Create, typename... Arguments>
static auto make(void (*release)(Object *), Create create, Arguments... arguments)
{
    Object *object = nullptr;
    coppice_status status = create(arguments..., &object);
    std::unique_ptr<Object, void (*)(Object *)> owner(object, release);
    check(status);
    return owner;
}

int main()
{
    const int n = 100;
    // Each spring adds its own entries; repeats are summed.
    std::vector<int> rows{0}, columns{0};
    std::vector<double> values{1}, u(n);
    for (int i = 1; i < n; i++) {
        rows.insert(rows.end(), {i - 1, i, i});
        columns.insert(columns.end(), {i - 1, i, i - 1});
        values.insert(values.end(), {1, 1, -1});
    }
    u.back() = 1;

    coppice_sparse stiffness{};
    stiffness.size = sizeof stiffness;
    stiffness.storage = COPPICE_LOWER;
    stiffness.rows = stiffness.columns = n;
    stiffness.entries = static_cast<int64_t>(values.size());
    stiffness.row_index = rows.data();
    stiffness.column_index = columns.data();
    stiffness.values = values.data();
    coppice_dense nodes{};
    nodes.size = sizeof nodes;
    nodes.rows = n;
    nodes.values = u.data();

    auto context = make(coppice_context_free, coppice_context_create, nullptr);
    auto k = make(coppice_matrix_free, coppice_matrix_create, context.get(), &stiffness);
    auto cholesky = make(coppice_cholesky_free, coppice_cholesky_analyse, k.get(), nullptr);
    auto x = make(coppice_vector_free, coppice_vector_create, context.get(), n, 1);
    check(coppice_cholesky_factor(cholesky.get(), k.get()));
    check(coppice_vector_set(x.get(), &nodes));
    check(coppice_cholesky_solve(cholesky.get(), x.get(), x.get()));
    check(coppice_vector_get(x.get(), &nodes));

    std::cout << "the end moves by " << u.back() << '\n';
    return std::abs(u.back() - n) < 1e-9 ? 0 : 1;
}
