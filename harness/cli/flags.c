#include "cli/flags.h"

const struct flag flag_json = {"--json", "FILE", "write the result as JSON; '-' is standard output",
                               false};
const struct flag flag_help = {"--help", NULL, "show this help", false};

const struct flag flag_budget = {"--budget", "FILE", "the title's budget file", false};
const struct flag flag_device = {"--device", "FILE",
                                 "the device profile, or the name of a built-in one", false};
const struct flag flag_devices = {
    "--devices", "PATH", "a device profile, a folder of them, or a built-in one's name", true};
const struct flag flag_farm = {"--farm", "FILE", "the farm file; by default, local adb", false};
const struct flag flag_out = {"--out", "DIR", "the folder for the reports", false};

const struct flag flag_scene = {
    "--scene", "NAME", "only this scene; it also names a capture without scene markers", false};
const struct flag flag_from = {"--from", "SECONDS",
                               "start this long after the capture's first sample", false};
const struct flag flag_to = {"--to", "SECONDS", "end this long after the capture's first sample",
                             false};
const struct flag flag_package = {"--package", "NAME",
                                  "the game's package, to tell it from other apps", false};
const struct flag flag_layer = {
    "--layer", "NAME", "the game's layer: oldest, newest, window or a part of its name", false};
const struct flag flag_fps = {"--fps", "N",
                              "the known frame rate of a capture that holds no frames", false};
const struct flag flag_symbols = {"--symbols", "PATH",
                                  "a debug file, or a folder of them, to name hot functions", true};

const struct flag flag_history = {"--history", "DB", "the history: a file, or a postgresql:// URL",
                                  false};
const struct flag flag_record = {"--record", NULL, "add this run to the history", false};
const struct flag flag_commit = {"--commit", "ID",
                                 "the build's commit; by default from the CI system", false};
const struct flag flag_branch = {"--branch", "NAME",
                                 "the build's branch; by default from the CI system", false};
const struct flag flag_target_branch = {
    "--target-branch", "NAME", "judge as a pull request against this branch's history", false};
const struct flag flag_date = {
    "--date", "DATE", "the run's date; by default the capture's, or else its file's", false};
const struct flag flag_jobs = {
    "--jobs", "N", "measure this many captures at once; by default one per core", false};
const struct flag flag_gatord = {
    "--gatord", "FILE", "Arm's gatord, for Mali phones without a Perfetto producer", false};
const struct flag flag_report = {
    "--report", "FILE", "write a zip for a bug report, without serials or apps' names", false};
const struct flag flag_producer = {
    "--producer", "FILE", "a launcher of the GPU's counter producer, before Android 14", false};
