package dev.millrace.server.http;

import dev.millrace.server.http.message.HttpErrors;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Gives Jetty's own refusals, such as of a malformed request line, the shape of every other failure. */
final class JettyErrors implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Throwable cause =
                request.getAttribute(ErrorHandler.ERROR_EXCEPTION) instanceof Throwable thrown ? thrown : null;
        // Jetty counts a connection that breaks or falls silent as a 500, though the server is not at fault.
        int status = cause instanceof IOException || cause instanceof TimeoutException
                ? HttpStatus.BAD_REQUEST_400
                : response.getStatus();
        String message = String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE));
        callback.completeWith(HttpErrors.ofStatus(status, message, cause).send(response));
        return true;
    }
}
