// Multiplies two matrices with ONNX Runtime's C API. For C++, include onnxruntime_cxx_api.h.
#include <onnxruntime_c_api.h>

#include <stdio.h>
#include <stdlib.h>

// The bytes of an .onnx file that computes z = MatMul(x, y). To load a real file, call CreateSession.
static const char model[] = "\x08\x08"                              // version 8 of the format
                            "\x42\x02\x10\x0d"                      // and 13 of the operators
                            "\x3a\x34"                              // a graph, with
                            "\x0a\x11\x0a\x01x\x0a\x01y\x12\x01z\x22\x06MatMul"  // a node,
                            "\x5a\x09\x0a\x01x\x12\x04\x0a\x02\x08\x01"          // two inputs
                            "\x5a\x09\x0a\x01y\x12\x04\x0a\x02\x08\x01"
                            "\x62\x09\x0a\x01z\x12\x04\x0a\x02\x08\x01";  // and an output, all of floats

static const OrtApi *ort;

static void check(OrtStatus *status)
{
    if (status) {
        fprintf(stderr, "%s\n", ort->GetErrorMessage(status));
        exit(1);
    }
}

static OrtValue *matrix(float *values, int64_t rows, int64_t columns)
{
    const int64_t shape[] = {rows, columns};
    OrtMemoryInfo *memory;
    OrtValue *tensor;
    check(ort->CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &memory));
    check(ort->CreateTensorWithDataAsOrtValue(
        memory, values, rows * columns * sizeof *values, shape, 2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &tensor));
    ort->ReleaseMemoryInfo(memory);
    return tensor;
}

int main(void)
{
    ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    OrtEnv *environment;
    OrtSessionOptions *options;
    OrtSession *session;
    check(ort->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "product", &environment));
    check(ort->CreateSessionOptions(&options));
    check(ort->CreateSessionFromArray(environment, model, sizeof model - 1, options, &session));

    float left[] = {3, 2, -1, 0}, right[] = {3, 5}, *product;
    const char *inputNames[] = {"x", "y"}, *outputName = "z";
    const OrtValue *inputs[] = {matrix(left, 2, 2), matrix(right, 2, 1)};
    OrtValue *output = NULL;
    check(ort->Run(session, NULL, inputNames, inputs, 2, &outputName, 1, &output));
    check(ort->GetTensorMutableData(output, (void **)&product));
    printf("The product is %g and %g.\n", product[0], product[1]);

    ort->ReleaseSession(session);
    ort->ReleaseEnv(environment);
}
