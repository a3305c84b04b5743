package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.util.IOUtils;

/**
 * Passes HTTP on to a port of the loopback interface, byte for byte, and notes each request. They must have no body.
 */
public final class CountingProxy implements Closeable {
    private final ServerSocket server = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    private final int target;
    private volatile Function<String, Optional<String>> refusal = head -> Optional.empty();
    private volatile Consumer<Request> interceptor = request -> {};

    /** The range is empty if it asks for none. */
    public record Request(String method, String path, String range) {}

    private interface Work {
        void run() throws IOException;
    }

    public CountingProxy(int target) throws IOException {
        this.target = target;
        start(this::accept, server);
    }

    public int port() {
        return server.getLocalPort();
    }

    /**
     * Takes a function from a request's head to the status line with which the proxy answers it, such as "503 Busy".
     */
    void refuse(Function<String, Optional<String>> statusOfHead) {
        refusal = statusOfHead;
    }

    /** Runs an action before each request is passed on. Requests of other connections do not wait for it. */
    public void intercept(Consumer<Request> action) {
        interceptor = action;
    }

    /** Returns the requests since the last call. */
    public List<Request> take() {
        List<Request> taken = new ArrayList<>();
        requests.drainTo(taken);
        return taken;
    }

    private void start(Work work, Closeable afterwards) {
        threads.execute(() -> {
            try (afterwards) {
                work.run();
            } catch (IOException hungUp) {
                // Either side may close the connection at any time.
            }
        });
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = server.accept();
            Socket store = new Socket(InetAddress.getLoopbackAddress(), target);
            client.setTcpNoDelay(true);
            store.setTcpNoDelay(true);
            sockets.addAll(List.of(client, store));
            start(() -> forward(client, store), store);
            start(() -> IOUtils.copyBytes(store.getInputStream(), client.getOutputStream(), 256 << 10, false), client);
        }
    }

    private void forward(Socket client, Socket store) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
        List<String> head = new ArrayList<>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            head.add(line);
            if (line.isEmpty()) {
                String[] first = head.get(0).split(" ", -1);
                String range = head.stream()
                        .filter(header -> header.startsWith("Range: bytes="))
                        .map(header -> header.substring(header.indexOf('=') + 1))
                        .collect(joining());
                Request request = new Request(first[0], first[1], range);
                requests.add(request);
                interceptor.accept(request);
                String text = String.join("\r\n", head) + "\r\n";
                Optional<String> status = refusal.apply(text);
                (status.isEmpty() ? store : client)
                        .getOutputStream()
                        .write(status.map(answer -> "HTTP/1.1 " + answer + "\r\nContent-Length: 0\r\n\r\n")
                                .orElse(text)
                                .getBytes(ISO_8859_1));
                head.clear();
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        IOUtils.closeAllQuietly(sockets);
        threads.shutdownNow();
    }
}
