// A stand-in for Jenkins: runs a declarative pipeline's steps in the current folder, and prints
// what became of the build as JSON. It knows only the words that the examples use.

import groovy.json.JsonOutput

class Pipeline {
    Map build = [result: 'SUCCESS', messages: [], archived: [], junit: [], credentials: []]
    List declared = []
    Map env = new HashMap(System.getenv())
    File folder = new File('.')

    void within(Closure body) {
        body.delegate = this
        body.resolveStrategy = Closure.DELEGATE_FIRST
        body()
    }

    void agent(Closure ignored) {}
    void options(Closure ignored) {}
    void triggers(Closure ignored) {}
    void steps(Closure body) { within(body) }
    void script(Closure body) { within(body) }
    void post(Closure body) { within(body) }
    void always(Closure body) { within(body) }
    void failure(Closure body) { if (build.result == 'FAILURE') within(body) }
    Map string(Map binding) { binding }

    // Any other name in the block is a variable to set.
    void environment(Closure body) {
        def block = new Expando(env: env, credentials: { "secret of $it" })
        block.with(body)
        def names = block.properties.keySet() - ['env', 'credentials']
        names.each { env[it] = block[it].toString() }
        declared += names
    }

    // What a stage's environment block sets ends with the stage.
    void stage(String name, Closure body) {
        def outer = declared
        try {
            within(body)
        } finally {
            (declared - outer).each { env.remove(it) }
            declared = outer
        }
    }

    void stages(Closure body) {
        try {
            within(body)
        } catch (IllegalStateException stop) {
            build.result = 'FAILURE'
            build.messages << stop.message
        }
    }

    void withCredentials(List<Map> bindings, Closure body) {
        bindings.each { env[it.variable] = "secret of $it.credentialsId".toString() }
        build.credentials += bindings*.variable
        within(body)
    }

    void dir(String name, Closure body) {
        def outer = folder
        folder = new File(outer, name)
        folder.mkdirs()
        try {
            within(body)
        } finally {
            folder = outer
        }
    }

    // The checkout under test may be on any branch.
    void git(Map step) { sh "git clone --quiet --depth=1 '$step.url' ." }

    int sh(String script) { sh(script: script) }

    int sh(Map step) {
        def shell = new ProcessBuilder('sh', '-ec', step.script).redirectErrorStream(true)
        shell.directory(folder).environment().putAll(env)
        def process = shell.start()
        System.err << process.inputStream.text
        int status = process.waitFor()
        if (status != 0 && !step.returnStatus)
            error("script returned exit code $status")
        status
    }

    void error(String message) { throw new IllegalStateException(message) }

    void unstable(String message) {
        build.result = 'UNSTABLE'
        build.messages << message
    }

    void archiveArtifacts(Map step) {
        def folders = step.artifacts.split(',').collect { new File(it.trim() - '/**') }
        folders.findAll { it.exists() }.each { it.eachFileRecurse { build.archived << it.path } }
    }

    void junit(String path) {
        if (new File(path).exists())
            build.junit << path
        else
            build.result = 'FAILURE'
    }
}

def jenkins = new Pipeline()
new GroovyShell(new Binding(pipeline: jenkins.&within)).evaluate(new File(args[0]).text)
println JsonOutput.toJson(jenkins.build)
