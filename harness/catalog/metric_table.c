#include "catalog/metric_table.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

/*
 * The built-in metrics, in the order of the reference. A formula that differs between GPUs, and the
 * quantities that formulas build on, are rows of definition_table.c.
 */

#define METRIC(name, unit, worse, group, ...)                                                      \
    {                                                                                              \
        name, UNIT_##unit, WORSE_##worse, group, .meaning = __VA_ARGS__                            \
    }

/* The target's frame time, with 5% for timing jitter. */
#define AUTO_FRAME_TIME "1000 * 1.05 / TARGET_FPS"
#define HOST_CULLING "The host target has it on Vulkan only, and sees no sample culling."
#define POWERVR_TIME "PowerVR reports it ready-made, as a share of time."
#define SUSTAINABLE_BANDWIDTH "5e9"

static const char load[] = "GPU load";
static const char queues[] = "Queues";
static const char memory[] = "Memory";
static const char geometry[] = "Geometry";
static const char fragments[] = "Fragments";
static const char shaders[] = "Shaders";
static const char textures[] = "Textures";
static const char frames[] = "Frames";
static const char cpu[] = "CPU";
static const char power[] = "Power and heat";
static const char footprint[] = "The game's memory, loading and size";
static const char passes[] = "Render passes";

/* What stands in on the host target for the metrics of a group that name nothing nearer. */
static const char *const host_substitutes[][2] = {
    {load, "fragments_per_frame"},
    {queues, "fragments_per_frame"},
    {memory, "attachment_bytes_per_frame"},
    {geometry, "primitives_per_frame"},
    {fragments, "overdraw"},
    {shaders, "fragments_per_frame"},
    {textures, "fragments_per_frame"},
    {frames, "fragments_per_frame"},
    {cpu, "draw_calls"},
    {power, "attachment_bytes_per_frame"},
};

static const struct metric metrics[] = {
    METRIC("duration", SECONDS, HIGHER, load, "The length of the measured window.",
           "Set it with the scene's duration, its markers, or --from and --to.",
           .overall_only = true, .observed = true, .weight = {0.01, 1, NULL}),
    METRIC("gpu_time", MILLISECONDS, HIGHER, load,
           "The time that the GPU takes for one frame, as the engine or its log gives it. Its "
           "statistics are over the values given.",
           "Render at a lower resolution, or draw less. A capture with GPU counters tells which "
           "work takes the time.",
           .observed = true, .counter = "gpu_time", .worsened_by_heat = true,
           .yields_its_name = true, .weight = {0.9, 4, NULL}),
    METRIC("gpu_load", PERCENT, HIGHER, load,
           "The GPU's active cycles as a share of those it has at the profile's top clock.",
           "Render at a lower resolution, or draw less. Leave headroom: a GPU near its top clock "
           "heats up and is throttled.",
           .difference =
               "Adreno reports its own utilization, which is used where the capture has it.",
           .weight = {0.9, 50, NULL}),
    METRIC(
        "gpu_cycles_per_second", PER_SECOND, HIGHER, load,
        "The cycles in which the GPU had work, each second.",
        "Lower the resolution or the frame rate, or draw less. This falls when a game slows down, "
        "so limit cycles_per_frame too.",
        .formula = "gpu_cycles / SECONDS",
        .difference =
            "Adreno's figure is its 'Clocks / Second', the cycles for which the GPU was clocked."),
    METRIC(
        "cycles_per_frame", NUMBER, HIGHER, load, "The GPU cycles that one frame costs.",
        "Render fewer pixels, passes or triangles, or use cheaper shaders. 'gfxbudget diff' with "
        "an earlier capture shows which of them grew.",
        .formula = "gpu_cycles_per_second / fps", .weight = {1, 1e6, NULL},
        .auto_limit = "GPU_HZ / TARGET_FPS"),
    METRIC(
        "cycles_per_screen_pixel", NUMBER, HIGHER, load,
        "The shader-core cycles that one frame costs for each pixel of the screen. The budget MHz "
        "x cores / (width x height x fps) limits this figure, not cycles_per_pixel.",
        "Lower the render resolution, drop full-screen passes, and cut overdraw and shader cost.",
        .formula = "cycles_per_frame * CORES / SCREEN_PIXELS",
        .difference =
            "An Adreno core is not a Mali core, so limits do not carry over between vendors.",
        .weight = {0.5, 2, NULL}, .auto_limit = "GPU_HZ / TARGET_FPS / SCREEN_PIXELS * CORES"),
    METRIC("cycles_per_pixel", NUMBER, HIGHER, load,
           "The GPU cycles for each rendered pixel, off-screen passes included and with no core "
           "factor, as Streamline shows it.",
           "Cut overdraw and shader cost. Cheap passes lower this figure while adding work, so "
           "limit cycles_per_screen_pixel too.",
           .formula = "gpu_cycles / pixels", .substitutes = "cycles_per_screen_pixel",
           .weight = {0.8, 1, NULL}, .auto_limit = "GPU_HZ / TARGET_FPS / SCREEN_PIXELS"),
    METRIC("gpu_frequency", HERTZ, HIGHER, load, "The GPU's mean clock, as observed.",
           "The governor raises the clock with the load. A busy GPU well below its top clock is "
           "being held back by heat or a power mode.",
           .observed = true),

    METRIC(
        "fragment_queue_utilization", PERCENT, HIGHER, queues,
        "The share of the GPU's active time in which fragment work was running.",
        "Near 100% the scene is fragment-bound: cut overdraw, resolution and fragment shader cost.",
        .formula = "100 * fragment_queue_cycles / gpu_cycles",
        .substitutes = "fragment_shading_share",
        .difference = "From Mali-G720 this is the main phase, which also shades deferred vertices.",
        .weight = {0.4, 100, NULL}),
    METRIC(
        "non_fragment_queue_utilization", PERCENT, HIGHER, queues,
        "The share of the GPU's active time in which vertex, tiling or compute work was running.",
        "Near 100% the scene is limited by vertex or compute work, and the diagnosis says which. "
        "For vertices, use LODs and cull on the CPU; for compute, dispatch less.",
        .formula = "100 * non_fragment_queue_cycles / gpu_cycles",
        .substitutes = "vertex_shading_share",
        .difference =
            "From Mali-G710 this is the vertex or binning queue alone; compute has its own.",
        .weight = {0.4, 100, NULL}),
    METRIC("compute_queue_utilization", PERCENT, HIGHER, queues,
           "The share of the GPU's active time in which compute work was running.",
           "Dispatch less, or move image processing to fragment shaders, which keep framebuffer "
           "compression.",
           .substitutes = "compute_shading_share non_fragment_queue_utilization"),
    METRIC("inferred_compute_utilization", PERCENT, HIGHER, queues,
           "The share of the GPU's active time in which the queue for vertices and compute worked "
           "with next to no primitive drawn. It is a low estimate of compute work, and falls as "
           "samples get longer.",
           "Dispatch less, or run simulations at a lower rate.",
           .substitutes = "compute_queue_utilization compute_shading_share",
           .yields_its_name = true),
    METRIC("tiler_utilization", PERCENT, HIGHER, queues,
           "The share of the GPU's active time in which the tiler had primitives to sort, waiting "
           "for vertex shading included.",
           "Send fewer triangles.", .difference = POWERVR_TIME,
           .substitutes = "primitives_per_frame"),
    METRIC("interrupt_utilization", PERCENT, HIGHER, queues,
           "The share of the GPU's active time spent waiting for the CPU to handle an interrupt. "
           "Arm advises under 3%.",
           "Merge small render passes and dispatches. If it stays high, the phone's kernel is slow "
           "to answer.",
           .substitutes = "gpu_load"),
    METRIC("fragment_shading_share", PERCENT, HIGHER, queues,
           "The share of shading time spent on fragments.",
           "With a busy GPU, a high share means fragment-bound: cut overdraw, resolution and "
           "fragment shader cost.",
           .substitutes = "fragment_queue_utilization"),
    METRIC("vertex_shading_share", PERCENT, HIGHER, queues,
           "The share of shading time spent on vertices.",
           "Use LODs, cull on the CPU and simplify vertex shaders.",
           .substitutes = "non_fragment_queue_utilization"),
    METRIC("compute_shading_share", PERCENT, HIGHER, queues,
           "The share of shading time spent on compute work.",
           "Dispatch less, or run simulations at a lower rate.",
           .substitutes = "compute_queue_utilization non_fragment_queue_utilization"),

    METRIC(
        "bandwidth", BYTES_PER_SECOND, HIGHER, memory,
        "The bytes that the GPU reads from and writes to memory each second.",
        "Use ASTC and mipmaps, pack vertices, and discard attachments that are not read again. "
        "Each GB/s costs about 100 mW.",
        .formula = "read_bandwidth + write_bandwidth",
        .difference =
            "Mali counts bus beats, which are multiplied by the bus width; Adreno reports bytes.",
        .weight = {0.8, 2e9, NULL}, .auto_limit = SUSTAINABLE_BANDWIDTH),
    METRIC("read_bandwidth", BYTES_PER_SECOND, HIGHER, memory,
           "The bytes that the GPU reads from memory each second.",
           "Use ASTC and mipmaps, pack vertices, and clear render targets instead of loading them.",
           .formula = "read_bytes / SECONDS", .weight = {0.5, 2e9, NULL}),
    METRIC("write_bandwidth", BYTES_PER_SECOND, HIGHER, memory,
           "The bytes that the GPU writes to memory each second.",
           "Use fewer and smaller render targets, discard depth after the pass, and resolve MSAA "
           "on the tile.",
           .formula = "write_bytes / SECONDS", .weight = {0.5, 2e9, NULL}),
    METRIC("bandwidth_share", PERCENT, HIGHER, memory,
           "The GPU's traffic as a share of the phone's peak memory bandwidth, which the CPU and "
           "display also need.",
           "Lower bandwidth.", .formula = "100 * bandwidth / PEAK_BANDWIDTH"),
    METRIC("bytes_per_frame", BYTES, HIGHER, memory, "The memory traffic that one frame costs.",
           "Use ASTC and mipmaps, and fewer and smaller render targets.",
           .formula = "bandwidth / fps", .weight = {0.7, 30e6, NULL},
           .auto_limit = SUSTAINABLE_BANDWIDTH " / TARGET_FPS"),
    METRIC("texture_bandwidth", BYTES_PER_SECOND, HIGHER, memory,
           "The bytes read from memory for textures each second.",
           "Use ASTC and mipmaps, smaller textures and less anisotropy.",
           .substitutes = "read_bandwidth", .weight = {0.4, 2e9, NULL}),
    METRIC("vertex_bandwidth", BYTES_PER_SECOND, HIGHER, memory,
           "The bytes of vertex data read from memory each second.",
           "Use fewer and 16-bit attributes, and keep positions in a buffer of their own.",
           .substitutes = "read_bandwidth"),
    METRIC("bus_utilization", PERCENT, HIGHER, memory,
           "The share of time in which the GPU's memory bus was busy.", "Lower bandwidth.",
           .substitutes = "bandwidth_share"),
    METRIC("read_stall_rate", PERCENT, HIGHER, memory,
           "The share of the GPU's active time in which memory would not accept a read. Arm calls "
           "over 10% a problem.",
           "Lower read_bandwidth: the memory system cannot keep up.",
           .substitutes = "memory_stall_rate bandwidth_share", .weight = {0.4, 50, NULL}),
    METRIC("write_stall_rate", PERCENT, HIGHER, memory,
           "The share of the GPU's active time in which memory would not accept a write. Arm calls "
           "over 10% a problem.",
           "Lower write_bandwidth: the memory system cannot keep up.",
           .substitutes = "memory_stall_rate bandwidth_share", .weight = {0.4, 50, NULL}),
    METRIC("memory_stall_rate", PERCENT, HIGHER, memory,
           "The share of the GPU's cycles in which its L2 cache waited for memory.",
           "Lower bandwidth, starting with the largest textures.",
           .substitutes = "read_stall_rate bandwidth_share", .weight = {0.4, 50, NULL}),
    METRIC("slow_read_rate", PERCENT, HIGHER, memory,
           "The share of the data read from memory that took 256 cycles or more to arrive.",
           "Lower bandwidth, the CPU's too: latency rises as memory fills up.",
           .substitutes = "memory_stall_rate bandwidth_share"),
    METRIC("l2_read_miss_rate", PERCENT, HIGHER, memory,
           "The share of L2 cache reads that went on to memory.",
           "Use mipmaps and compact formats, and keep neighbouring pixels' reads close together.",
           .substitutes = "texture_l2_miss_rate read_bandwidth"),
    METRIC("l2_write_miss_rate", PERCENT, HIGHER, memory,
           "The share of L2 cache writes that went on to memory.",
           "Write fewer varyings and less buffer data. Render targets always go to memory.",
           .substitutes = "write_bandwidth"),

    METRIC("primitives_per_second", PER_SECOND, HIGHER, geometry,
           "The triangles, lines and points sent to the GPU each second, before culling.",
           "Use LODs and cull on the CPU.", .formula = "primitives / SECONDS",
           .difference = "Adreno counts polygons before clipping, and may count one again for each "
                         "bin that it is drawn in.",
           .weight = {0.8, 10e6, "non_fragment_queue_utilization"}),
    METRIC("primitives_per_frame", NUMBER, HIGHER, geometry,
           "The triangles, lines and points sent to the GPU for one frame, before culling.",
           "Use LODs, cull on the CPU, and draw fewer shadow casters.",
           .formula = "primitives_per_second / fps", .adds_over_passes = true),
    METRIC("visible_rate", PERCENT, LOWER, geometry,
           "The share of primitives that survive culling. About 50% is healthy for 3D content, "
           "whose back faces are culled.",
           "Cull objects on the CPU and use LODs. Well over 50% suggests that back-face culling is "
           "off.",
           .difference = HOST_CULLING, .substitutes = "trivial_reject_rate"),
    METRIC("cull_rate", PERCENT, HIGHER, geometry,
           "The share of primitives that were culled, after their positions had been shaded.",
           "Cull objects on the CPU and use LODs.", .difference = HOST_CULLING,
           .substitutes = "trivial_reject_rate",
           .weight = {0.4, 100, "non_fragment_queue_utilization"}),
    METRIC(
        "facing_cull_rate", PERCENT, HIGHER, geometry,
        "The share of the primitives entering the facing test that it culls. About 50% is healthy.",
        "Over 50%, cull off-screen objects on the CPU. Near 0%, turn back-face culling on.",
        .substitutes = "trivial_reject_rate",
        .difference = "Up to Mali-G710 this stage also culls what lies beside the view. Compare it "
                      "only within a family."),
    METRIC("frustum_cull_rate", PERCENT, HIGHER, geometry,
           "The share of the primitives entering the frustum test that it culls.",
           "Cull objects on the CPU, and split batches that reach far outside the view.",
           .substitutes = "trivial_reject_rate",
           .difference = "Up to Mali-G710 this stage tests only the near and far planes. Compare "
                         "it only within a family."),
    METRIC("sample_cull_rate", PERCENT, HIGHER, geometry,
           "The share of the primitives entering the sample test that are too small to cover a "
           "sample.",
           "Use LODs, so that distant meshes have fewer and larger triangles.",
           .substitutes = "pixels_per_primitive cull_rate"),
    METRIC("trivial_reject_rate", PERCENT, HIGHER, geometry,
           "The share of primitives rejected for lying wholly outside the view. Unlike cull_rate "
           "it does not tell of back faces or tiny triangles.",
           "Cull objects on the CPU, and split batches that reach far outside the view.",
           .substitutes = "frustum_cull_rate"),
    METRIC("clipped_primitive_rate", PERCENT, HIGHER, geometry,
           "The share of primitives that cross the edge of the view and are cut.",
           "Split very large triangles near the camera.", .substitutes = "frustum_cull_rate"),
    METRIC("pixels_per_primitive", NUMBER, LOWER, geometry,
           "The mean area of a primitive, in pixels.",
           "Use LODs, so that distant meshes have fewer and larger triangles.",
           .substitutes = "sample_cull_rate cull_rate"),
    METRIC("position_threads_per_primitive", NUMBER, HIGHER, geometry,
           "The vertex positions shaded for each input primitive. Arm advises under 1.5.",
           "Use indexed meshes, order indices for the vertex cache, and leave no unused vertices "
           "in the index range.",
           .substitutes = "vertices_per_primitive primitives_per_frame",
           .weight = {0.3, 1.5, "non_fragment_queue_utilization"}),
    METRIC("varying_threads_per_primitive", NUMBER, HIGHER, geometry,
           "The vertices whose varyings were shaded, for each visible primitive.",
           "Share vertices between triangles: avoid hard edges and UV seams, and order indices for "
           "the vertex cache.",
           .substitutes =
               "position_threads_per_primitive vertices_per_primitive primitives_per_frame"),
    METRIC("vertices_per_primitive", NUMBER, HIGHER, geometry,
           "The vertices shaded for each input primitive.",
           "Use indexed meshes and order indices for the vertex cache.",
           .substitutes = "position_threads_per_primitive primitives_per_frame"),
    METRIC("vertex_fetch_stall_rate", PERCENT, HIGHER, geometry,
           "The share of the GPU's cycles in which it waited for vertex data.",
           "Use fewer and smaller attributes, interleaved in static buffers.",
           .substitutes = "read_stall_rate read_bandwidth"),

    METRIC("pixels_per_second", PER_SECOND, HIGHER, fragments,
           "The pixels of all render passes each second, rounded up to whole tasks.",
           "Lower the resolution and drop or merge off-screen passes.",
           .formula = "pixels / SECONDS", .substitutes = "fragments_per_second",
           .weight = {0.7, 100e6, "fragment_queue_utilization"}),
    METRIC("fragments_per_second", PER_SECOND, HIGHER, fragments,
           "The fragments shaded each second.", "Lower the resolution and cut overdraw.",
           .formula = "fragments / SECONDS",
           .difference = "Up to Mali-G710 whole warps are counted, their idle threads included."),
    METRIC("overdraw", NUMBER, HIGHER, fragments,
           "The fragments shaded for each rendered pixel, off-screen passes included.",
           "Use fewer and smaller transparent layers and particles, trim sprites to their shape, "
           "and draw opaque objects front to back.",
           .substitutes = "overdraw_per_screen_pixel",
           .weight = {1, 1, "fragment_queue_utilization"}),
    METRIC("overdraw_per_screen_pixel", NUMBER, HIGHER, fragments,
           "The fragments shaded in one frame for each pixel of the screen. Unlike overdraw, it "
           "rises with each off-screen pass.",
           "Use fewer and smaller transparent layers, and drop full-screen passes.",
           .formula = "fragments_per_second / fps / SCREEN_PIXELS", .adds_over_passes = true,
           .difference = "The host target divides by the pixels of the game's window.",
           .weight = {0.9, 1, "fragment_shading_share"}),
    METRIC("early_zs_test_rate", PERCENT, LOWER, fragments,
           "The share of rasterized quads that were depth- and stencil-tested before shading.",
           "Turn the depth test on, and avoid writing depth from shaders.",
           .substitutes = "prepass_kill_rate overdraw overdraw_per_screen_pixel"),
    METRIC("early_zs_update_rate", PERCENT, LOWER, fragments,
           "The share of rasterized quads that wrote depth or stencil before shading.",
           "Write depth for opaque objects, and avoid alpha test and alpha to coverage.",
           .substitutes = "prepass_kill_rate overdraw overdraw_per_screen_pixel"),
    METRIC("early_zs_kill_rate", PERCENT, LOWER, fragments,
           "The share of rasterized quads that the depth and stencil test removed before shading.",
           "Draw opaque objects front to back, and the sky last.",
           .substitutes = "prepass_kill_rate overdraw overdraw_per_screen_pixel"),
    METRIC("fpk_kill_rate", PERCENT, LOWER, fragments,
           "The share of rasterized quads that Forward Pixel Kill removed because a later opaque "
           "one hid them.",
           "Turn blending and alpha test off for opaque objects. Drawing front to back is surer "
           "still.",
           .substitutes = "prepass_kill_rate overdraw overdraw_per_screen_pixel"),
    METRIC("prepass_kill_rate", PERCENT, LOWER, fragments,
           "The share of the quads tested by the fragment prepass that it removed as hidden.",
           "Draw opaque objects first; a draw that blends and writes depth ends the prepass.",
           .substitutes = "early_zs_kill_rate overdraw overdraw_per_screen_pixel"),
    METRIC("late_zs_test_rate", PERCENT, HIGHER, fragments,
           "The share of rasterized quads that were depth- and stencil-tested after shading.",
           "Avoid discard, alpha to coverage and shader depth writes, and clear depth instead of "
           "loading it.",
           .substitutes = "overdraw overdraw_per_screen_pixel",
           .difference = "From Mali-G725 the share is of shaded quads."),
    METRIC(
        "late_zs_kill_rate", PERCENT, HIGHER, fragments,
        "The share of rasterized quads that were shaded and then failed the depth or stencil test.",
        "Avoid discard and shader depth writes, and clear depth instead of loading it.",
        .substitutes = "overdraw overdraw_per_screen_pixel",
        .difference = "From Mali-G725 the share is of shaded quads."),
    METRIC("partial_coverage_rate", PERCENT, HIGHER, fragments,
           "The share of fragment quads that a triangle covers only in part.",
           "Use LODs and avoid thin triangles: the uncovered pixels are shaded too.",
           .substitutes = "pixels_per_primitive primitives_per_frame",
           .difference = "Bifrost counts warps, not quads."),
    METRIC("tile_kill_rate", PERCENT, HIGHER, fragments,
           "The share of tiles that were rendered but not written, because they had not changed.",
           "Redraw only what changes, with scissors or partial updates, or lower the frame rate of "
           "still screens.",
           .substitutes = "write_bandwidth"),

    METRIC("fragment_warps_per_second", PER_SECOND, HIGHER, shaders,
           "The groups of fragment threads started each second.",
           "Lower the resolution and cut overdraw.", .substitutes = "fragments_per_second",
           .difference = "A warp has 4, 8 or 16 threads, by family."),
    METRIC("non_fragment_warps_per_second", PER_SECOND, HIGHER, shaders,
           "The groups of vertex and compute threads started each second.",
           "Send fewer vertices and dispatch less.", .substitutes = "primitives_per_second",
           .difference = "A warp has 4, 8 or 16 threads, by family."),
    METRIC("cycles_per_fragment_thread", NUMBER, HIGHER, shaders,
           "The shader-core cycles for each fragment.",
           "Simplify fragment shaders, starting with the busiest unit.",
           .substitutes = "alu_per_fragment cycles_per_pixel",
           .weight = {0.3, 2, "fragment_queue_utilization"}),
    METRIC("cycles_per_non_fragment_thread", NUMBER, HIGHER, shaders,
           "The shader-core cycles for each vertex or compute thread.",
           "Simplify vertex and compute shaders: fewer bones, attributes and varyings.",
           .substitutes = "vertex_shading_share non_fragment_queue_utilization"),
    METRIC("core_utilization", PERCENT, HIGHER, shaders,
           "The share of the GPU's active time in which the shader cores were executing.",
           "When high, shaders are the limit: see the busiest unit. When low on a busy GPU, look "
           "at geometry and memory.",
           .substitutes = "shader_utilization gpu_load",
           .difference =
               "From Mali-G68 and G78 the share is of the time in which the cores had any work."),
    METRIC("shader_utilization", PERCENT, HIGHER, shaders,
           "The share of time in which the shader processors were busy.",
           "Simplify shaders, and shade fewer fragments and vertices.",
           .substitutes = "core_utilization gpu_load"),
    METRIC("arithmetic_utilization", PERCENT, HIGHER, shaders,
           "How busy the arithmetic unit is while the cores execute. A unit at 75% to 80% is the "
           "limit.",
           "Use mediump or half precision, and move work to vertices or into textures.",
           .substitutes = "alu_utilization gpu_load"),
    METRIC("alu_utilization", PERCENT, HIGHER, shaders,
           "The share of the shader processors' arithmetic capacity in use.",
           "Use half precision, and move work to vertices or into textures.",
           .substitutes = "arithmetic_utilization gpu_load"),
    METRIC("fma_utilization", PERCENT, HIGHER, shaders,
           "How busy the multiply-add pipe is while the cores execute.",
           "Use half precision, which does two operations at once.",
           .substitutes = "arithmetic_utilization alu_utilization gpu_load"),
    METRIC("cvt_utilization", PERCENT, HIGHER, shaders,
           "How busy the pipe for conversions, integers and branches is while the cores execute.",
           "Avoid switching between precisions, and between integers and floats.",
           .substitutes = "arithmetic_utilization alu_utilization gpu_load"),
    METRIC("sfu_utilization", PERCENT, HIGHER, shaders,
           "How busy the special-function pipe is while the cores execute.",
           "Use fewer divisions, powers, square roots and trigonometric functions.",
           .substitutes = "arithmetic_utilization alu_utilization gpu_load"),
    METRIC("alu_per_fragment", NUMBER, HIGHER, shaders,
           "The arithmetic instructions for each fragment.",
           "Simplify fragment shaders, and move work to vertices or into textures.",
           .substitutes = "cycles_per_fragment_thread cycles_per_pixel"),
    METRIC("half_precision_rate", PERCENT, LOWER, shaders,
           "The share of fragment arithmetic done at half precision.",
           "Use mediump or half wherever full precision is not needed.",
           .substitutes = "varying_32bit_rate"),
    METRIC(
        "diverged_instruction_rate", PERCENT, HIGHER, shaders,
        "The share of instructions run while a warp's threads were on different branches.",
        "Avoid branches and loops whose outcome differs between neighbouring pixels or vertices.",
        .substitutes = "alu_utilization gpu_load"),
    METRIC("varying_utilization", PERCENT, HIGHER, shaders,
           "How busy the varying interpolator is while the cores execute.",
           "Use fewer varyings, at 16 bits, packed into vectors.",
           .substitutes = "shader_utilization gpu_load"),
    METRIC(
        "varying_32bit_rate", PERCENT, HIGHER, shaders,
        "The share of interpolation work done at 32 bits.",
        "Use mediump or half varyings, except for positions and the coordinates of large textures.",
        .substitutes = "half_precision_rate"),
    METRIC("load_store_utilization", PERCENT, HIGHER, shaders,
           "How busy the load/store unit is while the cores execute.",
           "Read fewer attributes and buffers, use vector loads, and avoid register spills and "
           "atomics.",
           .substitutes = "shader_utilization gpu_load"),
    METRIC("load_store_l2_bytes_per_cycle", NUMBER, HIGHER, shaders,
           "The bytes fetched from the L2 cache for each load/store read cycle.",
           "Interleave and pack vertex data, and read buffers in order.",
           .substitutes = "vertex_bandwidth read_bandwidth"),
    METRIC("load_store_external_bytes_per_cycle", NUMBER, HIGHER, shaders,
           "The bytes fetched from memory for each load/store read cycle.",
           "Make vertex and buffer data smaller, and keep positions in a buffer of their own.",
           .substitutes = "vertex_bandwidth read_bandwidth"),
    METRIC("load_store_write_bytes_per_cycle", NUMBER, HIGHER, shaders,
           "The bytes written to the L2 cache for each load/store write cycle.",
           "Write fewer and smaller varyings, and write buffers in order.",
           .substitutes = "write_bandwidth"),

    METRIC("texture_utilization", PERCENT, HIGHER, textures,
           "How busy the texture unit is while the cores execute.",
           "Take fewer samples, and use bilinear filtering where trilinear or anisotropic does not "
           "show.",
           .difference = POWERVR_TIME, .substitutes = "texture_fetch_stall_rate gpu_load"),
    METRIC("texture_cycles_per_sample", NUMBER, HIGHER, textures,
           "The filtering cycles for each texture sample.",
           "Use less trilinear and anisotropic filtering, and fewer 3D and wide-format textures.",
           .substitutes = "anisotropic_texture_rate",
           .difference = "The best possible figure is 1 on Mali-G71 and G72, and falls with each "
                         "later texture unit."),
    METRIC("textures_per_fragment", NUMBER, HIGHER, textures,
           "The texture samples for each fragment.",
           "Pack channels into fewer textures, and use fewer taps in blurs and shadows.",
           .substitutes = "texture_utilization"),
    METRIC("compressed_texture_rate", PERCENT, LOWER, textures,
           "The share of texture reads from block-compressed textures.",
           "Compress textures with ASTC or ETC2.",
           .substitutes = "texture_external_bytes_per_cycle texture_bandwidth read_bandwidth",
           .difference =
               "Mali-G71 and G72 count instructions, and other Bifrost GPUs cache lines."),
    METRIC("mipmapped_texture_rate", PERCENT, LOWER, textures,
           "The share of texture samples from textures with mipmaps.",
           "Generate mipmaps for every texture on 3D objects.",
           .substitutes = "non_base_level_texture_rate texture_external_bytes_per_cycle "
                          "texture_bandwidth read_bandwidth"),
    METRIC("non_base_level_texture_rate", PERCENT, LOWER, textures,
           "The share of texture samples from a mipmap level other than the largest. It is lower "
           "than the share with mipmaps.",
           "Generate mipmaps for every texture on 3D objects.",
           .substitutes = "mipmapped_texture_rate texture_external_bytes_per_cycle "
                          "texture_bandwidth read_bandwidth"),
    METRIC("trilinear_texture_rate", PERCENT, HIGHER, textures,
           "The share of texture samples with trilinear filtering, which costs twice as much as "
           "bilinear.",
           "Use bilinear filtering where the step between mipmap levels does not show.",
           .substitutes = "texture_cycles_per_sample linear_texture_rate"),
    METRIC("linear_texture_rate", PERCENT, HIGHER, textures,
           "The share of texture samples with linear filtering.",
           "Use nearest filtering for data and for textures drawn at their own size.",
           .substitutes = "texture_cycles_per_sample"),
    METRIC("anisotropic_texture_rate", PERCENT, HIGHER, textures,
           "The share of texture samples with anisotropic filtering.",
           "Limit anisotropy to 2x, and to surfaces seen at a low angle.",
           .substitutes = "texture_cycles_per_sample"),
    METRIC("texture_3d_rate", PERCENT, HIGHER, textures,
           "The share of texture samples from 3D textures, which cost twice as much.",
           "Use 2D textures where they will do.",
           .substitutes = "texture_cycles_per_sample textures_per_fragment"),
    METRIC("texture_l2_bytes_per_cycle", NUMBER, HIGHER, textures,
           "The bytes fetched from the L2 cache for each texture filtering cycle.",
           "Use ASTC and mipmaps, and avoid a negative LOD bias.",
           .substitutes = "texture_l1_miss_rate read_bandwidth"),
    METRIC("texture_external_bytes_per_cycle", NUMBER, HIGHER, textures,
           "The bytes fetched from memory for each texture filtering cycle.",
           "Use ASTC, mipmaps and smaller textures.",
           .substitutes = "texture_l2_miss_rate read_bandwidth"),
    METRIC("texture_fetch_stall_rate", PERCENT, HIGHER, textures,
           "The share of the GPU's cycles in which shaders waited for texture data.",
           "Use ASTC and mipmaps, take fewer samples, and avoid reads that depend on other reads.",
           .difference = POWERVR_TIME, .substitutes = "texture_utilization"),
    METRIC("texture_l1_miss_rate", PERCENT, HIGHER, textures,
           "The share of texture requests that missed the L1 cache.",
           "Use ASTC and mipmaps, and keep neighbouring pixels' samples close together.",
           .substitutes = "texture_l2_bytes_per_cycle read_bandwidth"),
    METRIC("texture_l2_miss_rate", PERCENT, HIGHER, textures,
           "The share of the texture requests reaching the L2 cache that missed it.",
           "Use ASTC, mipmaps and smaller textures.",
           .substitutes = "texture_external_bytes_per_cycle texture_bandwidth read_bandwidth"),

    METRIC("fps", NUMBER, LOWER, frames, "The game's frames presented each second.",
           "Check that the game does not cap its rate under target_fps, as Unity does at 30 by "
           "default. Then find what limits it, from a capture with GPU counters, CPU scheduling "
           "and temperatures.",
           .observed = true, .weight = {1, 10, NULL}, .auto_limit = "1000 / (" AUTO_FRAME_TIME ")",
           .worsened_by_heat = true, .capped_by_display = true, .typed_as_rate = true),
    METRIC("frame_time", MILLISECONDS, HIGHER, frames,
           "The time from one presented frame to the next. Its statistics are over frames, not "
           "buckets.",
           "If most frames are slow, check the game's frame cap, then the load on the GPU and the "
           "busiest thread. For spikes, look for loading, shader compilation and garbage "
           "collection.",
           .observed = true, .weight = {0.9, 8, NULL}, .auto_limit = AUTO_FRAME_TIME,
           .capped_by_display = true, .worsened_by_heat = true),
    METRIC("janks_per_minute", NUMBER, HIGHER, frames,
           "The frames each minute that took over twice the target frame time.",
           "Compile shaders and load assets ahead of time, and avoid allocating in every frame.",
           .observed = true, .substitutes = "shader_compiles", .overall_only = true,
           .worsened_by_heat = true),
    METRIC("hitches_per_minute", NUMBER, HIGHER, frames,
           "The frames each minute that took longer than the scene's hitch, by default 100 ms.",
           "Look for work that blocks one frame: loading, shader compilation, garbage collection "
           "or saving. Do it ahead of time, on another thread, or spread over frames.",
           .observed = true, .substitutes = "shader_compiles", .overall_only = true,
           .worsened_by_heat = true, .yields_its_name = true),
    METRIC("missed_frame_rate", PERCENT, HIGHER, frames,
           "The share of target_fps's frame slots that showed no new frame.",
           "Leave headroom on the GPU and the busiest thread, so that a heavier frame still makes "
           "its slot, and turn on the engine's frame pacing. Choose a target_fps that divides the "
           "display's rate.",
           .observed = true, .overall_only = true, .worsened_by_heat = true,
           .yields_its_name = true, .weight = {0.5, 20, NULL}),

    METRIC("cpu_load", PERCENT, HIGHER, cpu, "The share of all cores' time that was not idle.",
           "Start with the busiest thread and its hot functions.", .observed = true),
    METRIC("big_cpu_load", PERCENT, HIGHER, cpu, "The load of every cluster but the slowest.",
           "Shorten the main and render threads: these cores cost the most power.",
           .observed = true),
    METRIC("little_cpu_load", PERCENT, HIGHER, cpu, "The load of the slowest cluster.",
           "Do less background work, and let idle workers sleep instead of spinning.",
           .observed = true),
    METRIC("game_cpu_load", PERCENT, HIGHER, cpu,
           "The share of all cores' time that the game's threads took.",
           "Start with the busiest thread and its hot functions.", .observed = true),
    METRIC("other_cpu_load", PERCENT, HIGHER, cpu,
           "The share of all cores' time that everything but the game took.",
           "Stop other apps and updates on the phone; they disturb the measurement.",
           .observed = true),
    METRIC("busiest_thread_load", PERCENT, HIGHER, cpu,
           "The share of time in which the game's busiest thread was running.",
           "Near 100% the scene is CPU-bound: shorten the thread's hot functions, batch draw "
           "calls, or move work to other threads.",
           .observed = true, .weight = {0.8, 100, NULL}),
    METRIC("cpu_cycles_per_frame", NUMBER, HIGHER, cpu, "The CPU cycles that one frame costs.",
           "Start with the busiest thread and its hot functions.", .observed = true,
           .weight = {0.6, 10e6, NULL}),

    METRIC("power", WATTS, HIGHER, power,
           "The mean power drawn from the battery, or by all power rails.",
           "Cap the frame rate, and lower bandwidth and the GPU's and CPU's load.",
           .observed = true, .weight = {0.5, 1, NULL}),
    METRIC("gpu_power", WATTS, HIGHER, power, "The mean power of the GPU's rail.",
           "Lower gpu_load: a lower clock also needs a lower voltage.", .observed = true),
    METRIC("energy_per_frame", JOULES, HIGHER, power, "The energy that one frame costs.",
           "Lower bytes_per_frame and the GPU's and CPU's cycles per frame.", .observed = true),
    METRIC("battery_hours", HOURS, LOWER, power,
           "How long a full battery would last at this power.", "Lower power.", .observed = true,
           .overall_only = true),
    METRIC("cpu_temperature", CELSIUS, HIGHER, power, "The CPU's temperature.",
           "Lower the CPU's load, and let the phone cool between scenes.", .observed = true),
    METRIC("gpu_temperature", CELSIUS, HIGHER, power, "The GPU's temperature.",
           "Lower gpu_load and bandwidth, and let the phone cool between scenes.",
           .observed = true),
    METRIC("throttled_share", PERCENT, HIGHER, power,
           "The share of time in which the phone was slowed down by heat.",
           "Lower power, or cool the phone better.", .observed = true, .weight = {0.8, 100, NULL}),
    METRIC("time_to_throttle", SECONDS, LOWER, power,
           "The time until the phone is first slowed down by heat, or the scene's length if it "
           "never is.",
           "Lower power: cap the frame rate, or lower the resolution before the phone gets hot.",
           .observed = true, .overall_only = true, .yields_its_name = true,
           .weight = {0.5, 60, NULL}),

    METRIC("memory_pss", BYTES, HIGHER, footprint,
           "The peak of the game's proportional set size: its own pages in memory, and its share "
           "of those that other processes use too.",
           "Compress and stream textures, meshes and audio, and unload the last scene's assets. "
           "Android ends the largest apps first when memory runs out.",
           .observed = true, .overall_only = true, .substitutes = "memory_rss",
           .yields_its_name = true, .weight = {0.5, 100e6, NULL}),
    METRIC("memory_rss", BYTES, HIGHER, footprint,
           "The peak of the game's resident set size: all its pages in memory, shared or not.",
           "Unload assets that the scene does not use, and pool objects. If it climbs all through "
           "the scene, look for a leak.",
           .observed_on_host = true,
           .difference =
               "On the host target it includes the software driver's textures and buffers.",
           .observed = true, .overall_only = true, .yields_its_name = true,
           .weight = {0.4, 100e6, NULL}),
    METRIC("gpu_memory", BYTES, HIGHER, footprint,
           "The peak of the memory that the graphics driver holds for the game.",
           "Compress textures with ASTC, drop their largest mipmap levels on small phones, and use "
           "fewer and smaller render targets.",
           .observed = true, .overall_only = true, .substitutes = "memory_rss",
           .yields_its_name = true, .weight = {0.4, 50e6, NULL}),
    METRIC("startup_time", SECONDS, HIGHER, footprint,
           "The time from the game's launch to its first frame.",
           "Show a light first scene, and start plug-ins and services after it.", .observed = true,
           .outside_scene = true, .overall_only = true, .worsened_by_heat = true,
           .yields_its_name = true, .weight = {0.3, 1, NULL}),
    METRIC("load_time", SECONDS, HIGHER, footprint,
           "The time from the game's launch to the scene's ready line.",
           "Load fewer assets before the scene starts, load them in parallel, and keep compiled "
           "shaders in a cache.",
           .outside_scene = true, .observed = true, .overall_only = true, .worsened_by_heat = true,
           .yields_its_name = true, .weight = {0.3, 1, NULL}),
    METRIC("apk_size", BYTES, HIGHER, footprint, "The size of the build's files together.",
           "Strip unused code and assets, compress textures and audio, and ship one ABI in each "
           "APK.",
           .outside_scene = true, .observed = true, .overall_only = true, .yields_its_name = true,
           .weight = {0.2, 10e6, NULL}),

    METRIC("draw_calls", NUMBER, HIGHER, passes, "The draws in one frame.",
           "Batch or instance objects that share a material, and cull on the CPU.",
           .difference = "The host target counts them itself. On a phone, the engine or its log "
                         "has to give them.",
           .observed = true, .counter = "draw_calls", .counter_alias = "DrawCalls",
           .adds_over_passes = true, .yields_its_name = true, .weight = {0.6, 50, NULL}),
    METRIC("render_passes", NUMBER, HIGHER, passes, "The render passes in one frame.",
           "Merge post-processing steps, and draw all that goes to one target before switching to "
           "another.",
           .substitutes = "bytes_per_frame", .adds_over_passes = true, .yields_its_name = true,
           .weight = {0.5, 4, NULL}),
    METRIC("fragments_per_frame", NUMBER, HIGHER, passes,
           "The fragments shaded in one frame, in all passes.",
           "Use fewer and smaller transparent layers and particles, and lower the resolution of "
           "off-screen passes.",
           .substitutes = "overdraw_per_screen_pixel", .adds_over_passes = true,
           .yields_its_name = true, .weight = {1, 1e5, NULL}),
    METRIC("attachment_bytes_per_frame", BYTES, HIGHER, passes,
           "A model, not a measurement: the bytes of attachments that a tile-based GPU would load "
           "and store in one frame, with no compression. Textures and vertices are not in it.",
           "Clear or invalidate attachments instead of loading them, do not store depth or "
           "multisampled ones, and use smaller formats.",
           .substitutes = "bytes_per_frame", .adds_over_passes = true, .is_model = true,
           .yields_its_name = true, .weight = {0.7, 1e6, NULL}),
    METRIC("shader_compiles", NUMBER, HIGHER, passes,
           "The pipelines or programs that the game made during the measured frames.",
           "Make them while the scene loads, since each can hold up a frame on a phone.",
           .substitutes = "janks_per_minute", .yields_its_name = true, .weight = {0.3, 5, NULL}),
};

size_t metric_count(void)
{
    return ARRAY_LENGTH(metrics);
}

const struct metric *metric_at(size_t index)
{
    return &metrics[index];
}

size_t metric_count_with(const struct own_metrics *own)
{
    return metric_count() + (own ? own->count : 0);
}

const struct metric *metric_at_with(size_t index, const struct own_metrics *own)
{
    return own && index >= metric_count() ? &own->items[index - metric_count()] : metric_at(index);
}

bool metric_is_built_in(const struct metric *metric)
{
    return (uintptr_t)metric - (uintptr_t)metrics < sizeof metrics;
}

size_t metric_index(const struct metric *metric, const struct own_metrics *own)
{
    return metric_is_built_in(metric) ? (size_t)(metric - metrics)
                                      : metric_count() + (size_t)(metric - own->items);
}

const struct metric *metric_find(const char *name, const struct own_metrics *own)
{
    for (size_t i = 0; own && i < own->count; i++)
        if (strcmp(own->items[i].name, name) == 0)
            return &own->items[i];
    for (size_t i = 0; i < metric_count(); i++)
        if (strcmp(metrics[i].name, name) == 0)
            return &metrics[i];
    return NULL;
}

bool metric_is_replaced(const struct metric *metric, const struct own_metrics *own)
{
    return metric->yields_its_name && metric_find(metric->name, own) != metric;
}

const struct metric *metric_host_substitute(const struct metric *metric)
{
    for (size_t i = 0; i < ARRAY_LENGTH(host_substitutes); i++)
        if (metric->group == host_substitutes[i][0])
            return metric_find(host_substitutes[i][1], NULL);
    return NULL;
}

bool metric_is_footprint(const struct metric *metric)
{
    return metric->group == footprint;
}

void metric_offer_names(const struct own_metrics *own, struct nearest *nearest)
{
    for (size_t i = 0; i < metric_count_with(own); i++)
        nearest_offer(nearest, metric_at_with(i, own)->name);
}

double metric_clamp(const struct metric *metric, double value)
{
    bool outside = isfinite(value) && (value < 0 || value > 100);
    if (outside && metric->unit == UNIT_PERCENT && metric_is_built_in(metric))
        return value < 0 ? 0 : 100;
    return value;
}

bool metric_is_at_frame_cap(const struct metric *metric, bool limit_is_auto, double used)
{
    return metric->capped_by_display && limit_is_auto && used < 0.96;
}
