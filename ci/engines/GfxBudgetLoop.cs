// Unity 2020.2 or later: starts a scene from Android's game-loop intent, logs that it is ready,
// marks it in traces and reports the engine's counters. Put this on an empty root object in the
// game's first scene. docs/scenes.md has the manifest's part.

using System.Collections;
using System.Globalization;
using Unity.Profiling;
using UnityEngine;
using UnityEngine.SceneManagement;

public sealed class GfxBudgetLoop : MonoBehaviour
{
    const string LoopAction = "com.google.intent.action.TEST_LOOP";
    const int FirstApiWithAsyncSections = 29;

    [Tooltip("Scenario 1 starts the first. Name them as the budget file does.")]
    public string[] scenes = new string[0];

    [Tooltip("Logs draw calls, triangles and GPU time, which makes a little garbage in each frame.")]
    public bool reportCounters = true;

    readonly FrameTiming[] timings = new FrameTiming[1];
    ProfilerRecorder drawCalls, triangles;

    static string marked;
    static bool started;
    static int reportedFrame = -1;

    // The scenario that the game was started for, counted from 1, or 0 for a normal start.
    public static int Scenario()
    {
        if (Application.platform != RuntimePlatform.Android)
            return 0;
        using (var player = new AndroidJavaClass("com.unity3d.player.UnityPlayer"))
        using (var activity = player.GetStatic<AndroidJavaObject>("currentActivity"))
        using (var intent = activity.Call<AndroidJavaObject>("getIntent"))
        {
            if (intent == null || intent.Call<string>("getAction") != LoopAction)
                return 0;
            return intent.Call<int>("getIntExtra", "scenario", 0);
        }
    }

    // A game with its own loader calls this itself, once the loading screen is gone.
    public static void Begin(string scene)
    {
        End();
        marked = scene;
        Mark("beginAsyncSection", scene);
        // In brackets, so that waiting for "forest" is not ended by "forest-night".
        Debug.Log("gfxbudget ready [" + scene + "]");
    }

    public static void End()
    {
        if (marked != null)
            Mark("endAsyncSection", marked);
        marked = null;
    }

    // One value of any counter, for a metric of the budget file with `counter: NAME`.
    public static void Counter(string name, double value)
    {
        // The phone's language may write a decimal comma.
        string number = value.ToString(CultureInfo.InvariantCulture);
        Debug.LogFormat(LogType.Log, LogOption.NoStacktrace, null, "gfxbudget counter {0} {1}", name, number);
    }

    // Unity gives 0 for what it does not know. That is left out, so it cannot pass a budget.
    static void CounterIfKnown(string name, double value)
    {
        if (value > 0)
            Counter(name, value);
    }

    // A plain section cannot span frames, since the engine opens and closes its own in each.
    static void Mark(string method, string scene)
    {
        if (Application.platform != RuntimePlatform.Android)
            return;
        using (var version = new AndroidJavaClass("android.os.Build$VERSION"))
        using (var trace = new AndroidJavaClass("android.os.Trace"))
        {
            if (version.GetStatic<int>("SDK_INT") >= FirstApiWithAsyncSections)
                trace.CallStatic(method, "scene:" + scene, 0);
        }
    }

    // The game keeps running afterwards: gfxbudget stops it, and takes an early exit for a crash.
    IEnumerator Start()
    {
        int scenario = Scenario();
        // Loading the scene that holds this object makes another, which must not load it again.
        if (scenario == 0 || started)
            yield break;
        started = true;
        string scene = scenario > 0 && scenario <= scenes.Length ? scenes[scenario - 1] : null;
        AsyncOperation loading = scene != null ? SceneManager.LoadSceneAsync(scene) : null;
        if (loading == null)
        {
            Debug.LogError("gfxbudget: the build has no scene for scenario " + scenario);
            yield break;
        }
        DontDestroyOnLoad(gameObject);
        yield return loading;
        yield return null; // the scene's first frame runs its Start methods
        Begin(scene);
        SceneManager.activeSceneChanged += (before, after) => End();
    }

    void OnEnable()
    {
        drawCalls = ProfilerRecorder.StartNew(ProfilerCategory.Render, "Draw Calls Count");
        triangles = ProfilerRecorder.StartNew(ProfilerCategory.Render, "Triangles Count");
    }

    void OnDisable()
    {
        drawCalls.Dispose();
        triangles.Dispose();
    }

    // Loading the scene that holds this object makes another, and only one may report a frame.
    void Update()
    {
        if (marked == null || !reportCounters || reportedFrame == Time.frameCount)
            return;
        reportedFrame = Time.frameCount;
        CounterIfKnown("draw_calls", drawCalls.Valid ? drawCalls.LastValue : 0);
        CounterIfKnown("triangles", triangles.Valid ? triangles.LastValue : 0);
        // This needs "Frame Timing Stats" in the player's settings.
        FrameTimingManager.CaptureFrameTimings();
        if (FrameTimingManager.GetLatestTimings(1, timings) > 0)
            CounterIfKnown("gpu_time", timings[0].gpuFrameTime);
    }

    void OnApplicationPause(bool paused)
    {
        if (paused)
            End();
    }
}
