#include "base/clock.h"

_Thread_local fo_time_spent fo_thread_time;
