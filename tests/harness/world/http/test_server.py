import socket


def test_a_connection_that_says_nothing_has_reached_it(world):
    server = world.serve("api")
    with socket.create_connection(("127.0.0.1", server.port)):
        assert world.expect.eventually("a connection", lambda: server.requests)
