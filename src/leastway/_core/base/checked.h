/* Put before every module of the checked build. Cython raises OverflowError without taking the
   GIL, which would crash a kernel that has let go of it. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>

static inline void lw_set_error(PyObject *type, const char *message) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyErr_SetString(type, message);
    PyGILState_Release(state);
}

#define PyErr_SetString lw_set_error
