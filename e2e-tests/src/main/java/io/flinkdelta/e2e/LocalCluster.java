package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.util.FileUtils;

/**
 * A JobManager and a TaskManager in processes of their own, on the loopback interface, and Flink's
 * two command-line clients for them. Closing it ends every process that it started.
 */
final class LocalCluster implements Closeable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final FlinkHome home;
    private final List<Process> daemons = new ArrayList<>();
    private final List<Process> clients = new ArrayList<>();
    private final Thread shutdownHook = new Thread(this::stop);
    private boolean stopped;

    /** What a client printed, and whether all that it was asked to do succeeded. */
    record Outcome(boolean succeeded, String output) {}

    private LocalCluster(FlinkHome home) {
        this.home = home;
    }

    /** Starts the cluster, and waits until it has slots. */
    static LocalCluster start(Installation installation) throws IOException, InterruptedException {
        FlinkHome home = new FlinkHome(installation, Files.createTempDirectory("flink-delta"));
        LocalCluster cluster = new LocalCluster(home);
        Runtime.getRuntime().addShutdownHook(cluster.shutdownHook);
        try {
            Map<String, String> settings = settings();
            settings.putAll(installation.settings());
            home.configure(settings);
            cluster.daemon("jobmanager", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
            cluster.startTaskManager();
            cluster.awaitRegistration();
            return cluster;
        } catch (IOException | InterruptedException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private static Map<String, String> settings() throws IOException {
        Map<String, String> settings = new TreeMap<>();
        Stream.of(
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host",
                        "rest.address",
                        "rest.bind-address")
                .forEach(key -> settings.put(key, LOOPBACK));
        try (ServerSocket rpc = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket rest = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            settings.put("jobmanager.rpc.port", Integer.toString(rpc.getLocalPort()));
            settings.put("rest.port", Integer.toString(rest.getLocalPort()));
        }
        settings.put("execution.target", "remote");
        settings.put("parallelism.default", "2");
        settings.put("cluster.registration.error-delay", "200 ms");
        // A distribution's scripts work these out from one total.
        settings.put("taskmanager.numberOfTaskSlots", "2");
        settings.put("taskmanager.cpu.cores", "2");
        settings.put("taskmanager.memory.task.heap.size", "768m");
        settings.put("taskmanager.memory.task.off-heap.size", "0b");
        settings.put("taskmanager.memory.framework.heap.size", "128m");
        settings.put("taskmanager.memory.framework.off-heap.size", "128m");
        settings.put("taskmanager.memory.managed.size", "512m");
        settings.put("taskmanager.memory.network.min", "128m");
        settings.put("taskmanager.memory.network.max", "128m");
        settings.put("taskmanager.memory.jvm-metaspace.size", "256m");
        settings.put("taskmanager.memory.jvm-overhead.min", "192m");
        settings.put("taskmanager.memory.jvm-overhead.max", "192m");
        return settings;
    }

    private void daemon(String name, String mainClass) throws IOException {
        List<String> arguments = List.of("--configDir", home.folder().toString());
        launch(
                home.program(name, mainClass, arguments)
                        .redirectOutput(home.log(name + "-output").toFile()),
                daemons);
    }

    private void startTaskManager() throws IOException {
        daemon("taskmanager", "org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    }

    /** Kills the TaskManager, as a lost machine would, and starts another. */
    synchronized void replaceTaskManager() throws IOException {
        end(daemons.subList(1, 2));
        startTaskManager();
    }

    private void awaitRegistration() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!log("taskmanager").contains("Successful registration at resource manager")) {
            if (System.nanoTime() > deadline || !isRunning()) {
                throw new IOException("The Flink cluster did not start.\n"
                        + Stream.of("jobmanager", "jobmanager-output", "taskmanager", "taskmanager-output")
                                .map(this::log)
                                .collect(joining()));
            }
            Thread.sleep(100);
        }
    }

    /** What a client needs to reach it. */
    Configuration configuration() {
        return GlobalConfiguration.loadConfiguration(home.folder().toString());
    }

    /** What a process has logged so far. */
    String log(String name) {
        try {
            return Files.exists(home.log(name)) ? new String(Files.readAllBytes(home.log(name)), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Does what {@code sql-client.sh -f} does, and passes on each line as it is printed. */
    Outcome sql(String script, Consumer<String> lines) throws IOException, InterruptedException {
        Path file = Files.writeString(Files.createTempFile(home.folder(), "script", ".sql"), script);
        Outcome outcome = client(
                "sql-client",
                "org.apache.flink.table.client.SqlClient",
                List.of(
                        "-f",
                        file.toString(),
                        "-hist",
                        home.folder().resolve("history").toString()),
                lines);
        // The SQL client exits with 0 even after a failed statement.
        boolean failed = outcome.output().lines().anyMatch(SqlOutput::isError);
        return new Outcome(outcome.succeeded() && !failed, outcome.output());
    }

    /** Does what the {@code flink} script does. */
    Outcome flink(String... arguments) throws IOException, InterruptedException {
        return client("flink", "org.apache.flink.client.cli.CliFrontend", List.of(arguments), line -> {});
    }

    private Outcome client(String name, String mainClass, List<String> arguments, Consumer<String> lines)
            throws IOException, InterruptedException {
        Process client = launch(home.program(name, mainClass, arguments), clients);
        client.getOutputStream().close();
        StringBuilder output = new StringBuilder();
        try (Stream<String> printed = client.inputReader(UTF_8).lines()) {
            printed.forEach(lines.andThen(line -> output.append(line).append('\n')));
        }
        return new Outcome(client.waitFor() == 0, output.toString());
    }

    private synchronized Process launch(ProcessBuilder builder, List<Process> started) throws IOException {
        if (stopped) {
            throw new IOException("The cluster has been stopped");
        }
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private synchronized boolean isRunning() {
        return !stopped && daemons.stream().allMatch(Process::isAlive);
    }

    /** Ends the client processes. Their jobs keep running. */
    synchronized void endClients() {
        end(clients);
    }

    private static void end(List<Process> processes) {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        processes.clear();
    }

    @Override
    public void close() {
        stop();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException shuttingDown) {
            // The hook has run, or finds nothing left to do.
        }
    }

    /** Kills the processes. A graceful stop would save nothing, because their folder is deleted too. */
    private synchronized void stop() {
        stopped = true;
        end(clients);
        end(daemons);
        FileUtils.deleteDirectoryQuietly(home.folder().toFile());
    }
}
