// Members for Eigen's ArrayBase. ONNX Runtime's Min and Max say how to treat NaN, which arrays take only from 3.4.1 on.

template <int NaNs, typename Other>
auto min(const ArrayBase<Other>& other) const
{
    return binaryExpr(other.derived(), internal::scalar_min_op<Scalar, Scalar, NaNs>());
}

template <int NaNs, typename Other>
auto max(const ArrayBase<Other>& other) const
{
    return binaryExpr(other.derived(), internal::scalar_max_op<Scalar, Scalar, NaNs>());
}

template <int NaNs>
auto min(const Scalar& other) const
{
    return min<NaNs>(PlainObject::Constant(rows(), cols(), other));
}

template <int NaNs>
auto max(const Scalar& other) const
{
    return max<NaNs>(PlainObject::Constant(rows(), cols(), other));
}
