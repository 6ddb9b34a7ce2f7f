#include "functions.h"

static PyMethodDef functions[] = {
    {"train", native_train, METH_VARARGS},       {"resume", native_resume, METH_VARARGS},
    {"update", native_update, METH_VARARGS},     {"open", native_open, METH_VARARGS},
    {"convert", native_convert, METH_VARARGS},   {"split", native_split, METH_VARARGS},
    {"tune", native_tune, METH_VARARGS},         {"cost", native_cost, METH_VARARGS},
    {"needs", native_needs, METH_VARARGS},       {"code", native_code, METH_VARARGS},
    {"info", native_info, METH_VARARGS},         {"verify", native_verify, METH_VARARGS},
    {"describe", native_describe, METH_VARARGS}, {"factors", native_factors, METH_VARARGS},
    {"ids", native_ids, METH_VARARGS},           {"export", native_export, METH_VARARGS},
    {"report", native_report, METH_VARARGS},     {"predict", native_predict, METH_VARARGS},
    {"evaluate", native_evaluate, METH_VARARGS}, {"recommend", native_recommend, METH_VARARGS},
    {"similar", native_similar, METH_VARARGS},   {0},
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "cofi._native", .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VERSION", COFI_VERSION) != 0 ||
                   PyModule_AddIntConstant(module, "TELLING_ROWS", COFI_TELLING_ROWS) != 0))
        Py_CLEAR(module);
    return module;
}
