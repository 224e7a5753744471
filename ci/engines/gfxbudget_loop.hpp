// Unreal or the NDK: reads Android's game-loop intent, logs that a scene is ready, marks it in
// traces and reports the engine's counters. It needs C++11, liblog and libandroid. docs/scenes.md
// has the manifest's part.
//
//     int number = gfxbudget::scenario(env, activity);    // at start-up; then load that level
//     auto mark = std::make_unique<gfxbudget::Scene>("forest");    // once it is on screen
//     mark->report_frame(draw_calls, triangles, gpu_ms);           // then once in each frame
//
// In Unreal, include it under `#if PLATFORM_ANDROID` with "Android/AndroidApplication.h", and pass
// FAndroidApplication::GetJavaEnv() and FAndroidApplication::GetGameActivityThis(). With "RHI.h",
// a frame's counters are GNumDrawCallsRHI[0], GNumPrimitivesDrawnRHI[0] and
// FPlatformTime::ToMilliseconds(RHIGetGPUFrameCycles()).
//
// Keep the game running afterwards: gfxbudget stops it, and takes an early exit for a crash.

#pragma once

#include <android/log.h>
#include <dlfcn.h>
#include <jni.h>

#include <cstdint>
#include <cstring>
#include <string>

namespace gfxbudget {
namespace detail {

// Null where the method is missing or throws, with the exception still pending.
inline jobject call_getter(JNIEnv *env, jobject object, const char *name, const char *signature)
{
    jmethodID method = env->GetMethodID(env->GetObjectClass(object), name, signature);
    jobject value = method ? env->CallObjectMethod(object, method) : nullptr;
    return env->ExceptionCheck() ? nullptr : value;
}

inline bool is_game_loop(JNIEnv *env, jobject intent)
{
    auto action =
        static_cast<jstring>(call_getter(env, intent, "getAction", "()Ljava/lang/String;"));
    const char *text = action ? env->GetStringUTFChars(action, nullptr) : nullptr;
    if (!text)
        return false;
    bool matches = std::strcmp(text, "com.google.intent.action.TEST_LOOP") == 0;
    env->ReleaseStringUTFChars(action, text);
    return matches;
}

inline int read_scenario(JNIEnv *env, jobject activity)
{
    jobject intent = call_getter(env, activity, "getIntent", "()Landroid/content/Intent;");
    if (!intent || !is_game_loop(env, intent))
        return 0;
    jmethodID get_extra =
        env->GetMethodID(env->GetObjectClass(intent), "getIntExtra", "(Ljava/lang/String;I)I");
    jstring key = get_extra ? env->NewStringUTF("scenario") : nullptr;
    return key ? env->CallIntMethod(intent, get_extra, key, 0) : 0;
}

// Looked up by name, because Android has these only from API 29 and the game may run on less.
inline void mark(const char *function, const std::string &section)
{
    using Marker = void (*)(const char *, int32_t);
    if (auto marker = reinterpret_cast<Marker>(dlsym(RTLD_DEFAULT, function)))
        marker(section.c_str(), 0);
}

} // namespace detail

// The scenario that the game was started for, counted from 1, or 0 for a normal start.
inline int scenario(JNIEnv *env, jobject activity)
{
    bool has_frame = env->PushLocalFrame(8) == JNI_OK;
    int number = has_frame ? detail::read_scenario(env, activity) : 0;
    if (env->ExceptionCheck()) {
        env->ExceptionClear();
        number = 0;
    }
    if (has_frame)
        env->PopLocalFrame(nullptr);
    return number;
}

// One value of any counter, for a metric of the budget file with `counter: NAME`.
inline void counter(const char *name, double value)
{
    __android_log_print(ANDROID_LOG_INFO, "gfxbudget", "gfxbudget counter %s %.15g", name, value);
}

// Marks the scene for as long as it lives. A plain trace section could not span frames, since the
// engine opens and closes its own in each.
class Scene {
  public:
    explicit Scene(const std::string &name) : section("scene:" + name)
    {
        detail::mark("ATrace_beginAsyncSection", section);
        // In brackets, so that waiting for "forest" is not ended by "forest-night".
        __android_log_print(ANDROID_LOG_INFO, "gfxbudget", "gfxbudget ready [%s]", name.c_str());
    }

    ~Scene() { detail::mark("ATrace_endAsyncSection", section); }

    // Pass 0 for what the engine does not know. That is left out, so it cannot pass a budget.
    void report_frame(double draw_calls, double triangles, double gpu_ms) const
    {
        if (draw_calls > 0)
            counter("draw_calls", draw_calls);
        if (triangles > 0)
            counter("triangles", triangles);
        if (gpu_ms > 0)
            counter("gpu_time", gpu_ms);
    }

    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;

  private:
    std::string section;
};

} // namespace gfxbudget
