package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on the loopback interface, which answers as a test says. It notes each request. */
final class MockServer implements Closeable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private volatile Handler handler;

    /** The path is as it was sent, with its query. */
    record Request(String method, String path, Headers headers, String body) {
        Request withQuery(String more) {
            return new Request(method, path + more, headers, body);
        }

        /** Passes the request on to another server of the loopback interface. */
        Response forward(int port) throws IOException, InterruptedException {
            HttpRequest.Builder copy = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .method(method, HttpRequest.BodyPublishers.ofString(body, ISO_8859_1));
            headers.forEach((name, values) -> {
                if (!name.matches("(?i)Host|Content-Length|Connection")) {
                    copy.header(name, values.get(0));
                }
            });
            HttpResponse<String> response = CLIENT.send(copy.build(), HttpResponse.BodyHandlers.ofString(ISO_8859_1));
            return new Response(response.statusCode(), response.body());
        }
    }

    /** Each character of the body stands for one byte. */
    record Response(int status, String body, Map<String, String> headers) {
        Response(int status, String body) {
            this(status, body, Map.of());
        }

        Response replace(String pattern, String replacement) {
            return new Response(status, body.replaceAll(pattern, replacement), headers);
        }
    }

    interface Handler {
        Response answer(Request request) throws Exception;
    }

    MockServer(Handler handler) throws IOException {
        this.handler = handler;
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
            requests.add(request);
            Response response = handler.answer(request);
            response.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(
                    response.status(),
                    response.body().isEmpty() ? -1 : response.body().length());
            exchange.getResponseBody().write(response.body().getBytes(ISO_8859_1));
        } catch (Exception e) {
            // The client sees a broken connection.
            throw new IOException(e);
        }
    }

    void answerWith(Handler other) {
        handler = other;
    }

    String uri() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Counts the requests so far whose path contains the text. */
    long count(String text) {
        return requests.stream()
                .filter(request -> request.path().contains(text))
                .count();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
