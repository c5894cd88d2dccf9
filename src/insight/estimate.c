#include "insight/estimate.h"

#include "runtime/platform.h"

#include <math.h>

typedef double by_target[FO_TARGET_COUNT];

static const struct {
    by_target of_time[FO_WORK_COUNT], of_rows[FO_WORK_COUNT], ms_per_stage, spread;
} model = {
#define FO_RATES(work, cpu_time, cpu_rows, gpu_time, gpu_rows)                                     \
    .of_time[FO_WORK_##work] = {cpu_time, gpu_time},                                               \
    .of_rows[FO_WORK_##work] = {cpu_rows, gpu_rows},
#define FO_MS_PER_STAGE(cpu, gpu) .ms_per_stage = {cpu, gpu},
#define FO_SPREAD(cpu, gpu) .spread = {cpu, gpu},
#include "insight/rates.def"
};

/* A change must be worth its trouble, and a card its price. */
static const double least_speedup = 1.2, least_saved_ms = 2000;
static const double least_gpu_lead = 1.5, least_gpu_saved_ms = 10000;
static const double most_speedup = 500;

static double time_with(const fo_account *account, fo_target target, double compiled) {
    double ms = account->wall_ms + account->native_stages * model.ms_per_stage[target];
    for (size_t work = 0; work < FO_WORK_COUNT; work++) {
        double taken = account->native_ms[work] + compiled * account->unknown_ms[work];
        ms += taken * (model.of_time[work][target] - 1) +
              account->rated_ms[work] * model.of_rows[work][target];
    }
    return FO_MAX(ms, account->wall_ms / most_speedup);
}

fo_estimate fo_estimate_of(const fo_account *account, fo_target target) {
    if (account->wall_ms <= 0) return (fo_estimate){0, 1, 1, 1};
    double changed = 0, before = account->wall_ms, ms = time_with(account, target, 0.5);
    for (size_t work = 0; work < FO_WORK_COUNT; work++)
        changed += account->native_ms[work] + account->unknown_ms[work];
    /* Only the part that changes is in doubt. */
    double spread = pow(model.spread[target], FO_MIN(changed / before, 1));
    return (fo_estimate){ms, before / ms, before / time_with(account, target, 0) / spread,
                         before / time_with(account, target, 1) * spread};
}

static void say_what_limits(const fo_account *account, fo_buf *reason) {
    double all = 0;
    for (size_t work = 0; work < FO_WORK_COUNT; work++) all += account->task_ms[work];
    double rdd = account->task_ms[FO_WORK_RDD], waiting = account->task_ms[FO_WORK_WAIT];
    double native = account->native_task_ms + account->unknown_task_ms;
    if (all == 0)
        fo_buf_printf(reason, "it ran no tasks");
    else if (rdd > all / 2)
        fo_buf_printf(reason, "%.0f%% of its task time is RDD code, which stays on Spark",
                      100 * rdd / all);
    else if (waiting > all / 2)
        fo_buf_printf(reason, "%.0f%% of its task time is waiting for input and output",
                      100 * waiting / all);
    else if (native == 0 && account->small_task_ms > 0)
        fo_buf_printf(reason, "its inputs are so small that Flashover would leave them to Spark");
    else if (native < all / 2)
        fo_buf_printf(reason, "only %.0f%% of its task time would be native", 100 * native / all);
    else
        fo_buf_printf(reason, "its stages are too short a part of its time to save much");
}

const char *fo_recommend(const fo_account *account, const char *accelerator, fo_buf *reason) {
    fo_estimate cpu = fo_estimate_of(account, FO_TARGET_CPU);
    fo_estimate gpu = fo_estimate_of(account, FO_TARGET_GPU);
    double cpu_saves = account->wall_ms - cpu.ms,
           card_saves = FO_MIN(cpu.ms, account->wall_ms) - gpu.ms;
    if (accelerator) {
        fo_buf_printf(reason, "it already runs with %s, and an estimate needs a log of stock Spark",
                      accelerator);
        return "no change";
    }
    if (gpu.speedup >= least_gpu_lead * FO_MAX(cpu.speedup, 1) &&
        card_saves >= least_gpu_saved_ms) {
        fo_buf_printf(reason, "a card would save about %.0f s, and the CPU %.0f s",
                      (account->wall_ms - gpu.ms) / 1000, FO_MAX(cpu_saves, 0) / 1000);
        return "gpu";
    }
    if (cpu.speedup >= least_speedup && cpu_saves >= least_saved_ms) {
        fo_buf_printf(reason, "the CPU would save about %.0f s, and a card only %.0f s more",
                      cpu_saves / 1000, FO_MAX(card_saves, 0) / 1000);
        return "cpu";
    }
    say_what_limits(account, reason);
    return "no change";
}
