/* For a mock of CUDA, after its get_context_state: gives that to the library. Without the driver's
 * other calls, the library launches no kernel from the calling thread. */
#include <string.h>

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion;
#else
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
#endif
    (void)flags;
    if (strcmp(symbol, "cuDevicePrimaryCtxGetState") != 0) {
        return cudaErrorNotSupported;
    }
    if (driverStatus != NULL) {
        *driverStatus = cudaDriverEntryPointSuccess;
    }
    *funcPtr = (void *)get_context_state;
    return cudaSuccess;
}
