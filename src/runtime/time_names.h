/* time_names.h: the English names in dates and times. */
#ifndef FO_RUNTIME_TIME_NAMES_H
#define FO_RUNTIME_TIME_NAMES_H

#include "runtime/platform.h"

FO_TABLE char fo_month_names[12][10] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
FO_TABLE char fo_day_names[7][10] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                     "Friday", "Saturday", "Sunday"};
FO_TABLE char fo_half_day_names[2][10] = {"AM", "PM"};

#endif
