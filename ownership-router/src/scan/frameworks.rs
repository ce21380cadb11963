//! Every framework that a scan knows. To add one, add its row.
//!
//! The readers in `code` know shapes: calls on a router, annotations, blocks, file paths. A row says
//! which names a framework gives to their parts. Calls that are named after an HTTP method need no row.

use std::sync::LazyLock;

use foldhash::HashMap;

use self::Role::*;
use self::Verb::*;
use super::endpoint::ANY;
use plaintext::kinds::Language::{self, *};

/// What a call does to a router.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    /// Makes one.
    Create,
    /// Adds a route for the method in its name.
    Method(&'static str),
    /// The same, as a Rust attribute on the handler.
    Attribute(&'static str),
    /// Adds a route whose methods are given apart, or else are this one.
    Handle(&'static str),
    /// Gives a router below a prefix.
    Group,
    /// Puts other routers below a prefix.
    Mount,
    /// Django's `path`: a route, or a mount.
    Include,
    /// Adds the usual routes of a collection.
    Resource,
    /// Sets a prefix for every route of the application.
    GlobalPrefix,
    Other,
}

/// What a name means in a framework.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A call: `name` on anything, `gin.New` on `gin`, `.route` on nothing, `@route` as a decorator.
    Call(Verb),
    /// The type of a parameter that is a router.
    RouterType,
    /// An annotation that gives the routes of a class their prefix.
    Controller,
    /// An annotation that gives every route its prefix.
    Application,
    /// An annotation on a type whose methods call routes, and serve none.
    Client,
    /// A setting that gives every route its prefix.
    PrefixSetting,
    /// The package without which a file in this language declares no routes by calls.
    Import(Language),
    /// Part of the path of a file in which every statement is about routes.
    RouteTable(Language),
    /// A file whose routes are below `/api`.
    ApiFile,
}

/// Its name, the packages that give it away (a final `*` matches any rest), and its own names.
/// Packages and names have spaces between them.
type Framework = (&'static str, &'static str, &'static [(Role, &'static str)]);

/// By ecosystem, with the languages in which its calls count.
#[rustfmt::skip]
const FRAMEWORKS: [(&str, &[Language], &[Framework]); 9] = [
    ("npm", &[JavaScript, TypeScript], &[
        ("Express", "express", &[(Call(Create), "express Router PromiseRouter"), (Call(Group), "route"), (Call(Mount), "use"), (RouterType, "Express Router")]),
        ("Fastify", "fastify", &[(Call(Create), "fastify Fastify"), (Call(Mount), "register"), (RouterType, "FastifyInstance")]),
        ("Koa", "koa", &[(Call(Create), "KoaRouter"), (Call(Method("DELETE")), "del")]),
        ("Hono", "hono", &[(Call(Create), "Hono OpenAPIHono"), (Call(Group), "basePath")]),
        ("NestJS", "@nestjs/core @nestjs/common", &[(Controller, "Controller"), (Call(GlobalPrefix), "setGlobalPrefix")]),
        ("Elysia", "", &[(Call(Create), "Elysia"), (Call(Group), "group")]),
        ("restify", "", &[(Call(Create), "createServer")]),
        ("routing-controllers", "", &[(Controller, "JsonController")]),
        ("hapi", "@hapi/hapi", &[]), ("Next.js", "next", &[]), ("Nuxt", "nuxt", &[]), ("React", "react", &[]),
        ("Vue", "vue", &[]), ("Svelte", "svelte", &[]), ("Angular", "@angular/core", &[]), ("GraphQL", "graphql", &[]),
        ("Prisma", "@prisma/client", &[]), ("TypeORM", "typeorm", &[]), ("Mongoose", "mongoose", &[]),
        ("gRPC", "@grpc/grpc-js", &[]), ("Kafka", "kafkajs", &[]), ("RabbitMQ", "amqplib", &[]), ("NATS", "nats", &[]),
    ]),
    ("cargo", &[Rust], &[
        ("Axum", "axum", &[(Call(Create), "Router.new OpenApiRouter.new"), (Call(Handle(ANY)), "route"), (Call(Mount), "nest merge")]),
        ("Actix Web", "actix-web", &[
            (Call(Create), "App.new"), (Call(Group), "web.scope web.resource .scope .resource"),
            (Call(Mount), "service configure"), (RouterType, "ServiceConfig"),
        ]),
        ("Rocket", "rocket", &[(Call(Create), "rocket.build"), (Call(Mount), "mount")]),
        ("Poem", "poem", &[(Call(Create), "Route.new"), (Call(Handle(ANY)), "at")]),
        ("warp", "warp", &[]), ("gRPC", "tonic", &[]), ("Diesel", "diesel", &[]), ("SQLx", "sqlx", &[]),
        ("Kafka", "rdkafka", &[]), ("RabbitMQ", "lapin", &[]), ("NATS", "async-nats", &[]),
    ]),
    ("go", &[Go], &[
        ("net/http", "", &[(Call(Create), "NewServeMux"), (Call(Handle(ANY)), "Handle HandleFunc"), (RouterType, "ServeMux")]),
        ("Gin", "github.com/gin-gonic/gin", &[(Call(Create), "gin.Default gin.New"), (Call(Group), "Group"), (RouterType, "Engine RouterGroup IRouter IRoutes")]),
        ("Echo", "github.com/labstack/echo*", &[(Call(Create), "echo.New"), (RouterType, "Echo Group")]),
        ("chi", "github.com/go-chi/chi*", &[
            (Call(Create), "NewRouter NewMux"), (Call(Group), "Route"), (Call(Mount), "Mount"),
            (Call(Handle(ANY)), "Method MethodFunc"), (RouterType, "Mux"),
        ]),
        ("Fiber", "github.com/gofiber/fiber*", &[(Call(Create), "fiber.New"), (RouterType, "App")]),
        ("gorilla/mux", "github.com/gorilla/mux", &[(Call(Group), "PathPrefix Path"), (Call(Handle(ANY)), "Handler HandlerFunc")]),
        ("httprouter", "", &[(Call(Create), "httprouter.New")]), ("Iris", "", &[(Call(Group), "Party")]),
        ("gRPC", "google.golang.org/grpc", &[]), ("GORM", "gorm.io/gorm", &[]), ("NATS", "github.com/nats-io/nats.go", &[]),
        ("Kafka", "github.com/segmentio/kafka-go github.com/ibm/sarama", &[]),
        ("RabbitMQ", "github.com/rabbitmq/amqp091-go github.com/streadway/amqp", &[]),
    ]),
    ("python", &[Python], &[
        ("Flask", "flask", &[
            (Call(Create), "Flask Quart Blueprint"), (Call(Handle("GET")), "@route add_url_rule"),
            (Call(Handle(ANY)), "add_resource"), (Call(Mount), "register_blueprint"),
        ]),
        ("FastAPI", "fastapi", &[
            (Call(Create), "FastAPI APIRouter"), (Call(Handle("GET")), "@api_route @websocket add_api_route"),
            (Call(Mount), "include_router mount"),
        ]),
        ("Django", "django", &[(Call(Include), ".path .re_path .url"), (Call(Create), "DefaultRouter SimpleRouter"), (Call(Resource), "register")]),
        ("aiohttp", "aiohttp", &[(Call(Handle(ANY)), "add_route"), (Call(Mount), "add_subapp")]),
        ("Celery", "celery", &[]), ("SQLAlchemy", "sqlalchemy", &[]), ("gRPC", "grpcio", &[]),
        ("Kafka", "kafka-python confluent-kafka", &[]), ("RabbitMQ", "pika", &[]),
    ]),
    ("maven", &[Kotlin], &[
        ("Spring Boot", "org.springframework.boot*", &[
            (Controller, "RequestMapping"), (Client, "FeignClient HttpExchange"),
            (PrefixSetting, "server.servlet.context-path server.context-path spring.webflux.base-path"),
        ]),
        ("JAX-RS", "", &[(Controller, "Path"), (Application, "ApplicationPath")]),
        ("Quarkus", "io.quarkus*", &[(Client, "RegisterRestClient"), (PrefixSetting, "quarkus.http.root-path")]),
        ("Micronaut", "io.micronaut*", &[(Controller, "Controller"), (Client, "Client")]),
        ("Ktor", "io.ktor*", &[(Import(Kotlin), "io.ktor."), (Call(Group), ".route")]),
        ("Javalin", "", &[(Import(Java), "io.javalin")]), ("Vert.x", "", &[(Import(Java), "io.vertx")]),
        ("Dropwizard", "io.dropwizard:*", &[]), ("gRPC", "io.grpc:*", &[]),
        ("Kafka", "org.apache.kafka:* org.springframework.kafka:*", &[]),
    ]),
    ("nuget", &[CSharp], &[
        ("ASP.NET Core", "microsoft.net.sdk.web", &[
            (Controller, "Route RoutePrefix"), (Call(Group), "MapGroup"), (Call(Handle("GET")), "MapMethods MapHealthChecks"),
            (Call(Method(ANY)), "MapForwarder MapHub"), (RouterType, "IEndpointRouteBuilder RouteGroupBuilder WebApplication"),
        ]),
        ("gRPC", "grpc.*", &[]), ("MassTransit", "masstransit*", &[]), ("Kafka", "confluent.kafka", &[]),
        ("Entity Framework", "microsoft.entityframeworkcore*", &[]),
    ]),
    ("gem", &[Ruby], &[
        ("Rails", "rails", &[(RouteTable(Ruby), "config/routes")]),
        ("Sinatra", "sinatra", &[]), ("Sidekiq", "sidekiq", &[]), ("gRPC", "grpc", &[]),
    ]),
    ("composer", &[Php], &[
        ("Laravel", "laravel/framework", &[
            (Call(Group), "group prefix"), (Call(Handle(ANY)), "Route.match"),
            (Call(Resource), "resource apiResource"), (ApiFile, "routes/api.php"),
        ]),
        ("Symfony", "symfony/framework-bundle", &[(Controller, "Route")]), ("Slim", "slim/slim", &[]),
    ]),
    ("hex", &[Elixir], &[("Phoenix", "phoenix", &[(RouteTable(Elixir), "router.ex")]), ("Ecto", "ecto*", &[])]),
];

/// One name of one row: the languages of its ecosystem, its role, and the name as it is written.
type Name = (&'static [Language], Role, &'static str);

static NAMES: LazyLock<Vec<Name>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (_, languages, frameworks) in FRAMEWORKS {
        for (role, names) in frameworks.iter().flat_map(|(_, _, roles)| *roles) {
            all.extend(names.split(' ').map(|name| (languages, *role, name)));
        }
    }
    all
});

/// By their last part, since every call in a repo is looked up.
static BY_NAME: LazyLock<HashMap<&str, Vec<Name>>> = LazyLock::new(|| {
    NAMES.iter().fold(HashMap::default(), |mut by_name, &name| {
        let last = name.2.rsplit(['.', '@']).next().filter(|_| matches!(name.1, Call(_)));
        by_name.entry(last.unwrap_or(name.2)).or_insert_with(Vec::new).push(name);
        by_name
    })
});

/// The framework that a dependency gives away. `package` is in lower case.
pub(super) fn of(ecosystem: &str, package: &str) -> Option<&'static str> {
    let (.., known) = FRAMEWORKS.iter().find(|(name, ..)| *name == ecosystem)?;
    let is_it =
        |name: &str| name.strip_suffix('*').map_or(name == package, |p| package.starts_with(p));
    known.iter().find(|(_, packages, _)| packages.split_whitespace().any(is_it)).map(|row| row.0)
}

/// What a call of `name` on `receiver` does, if some framework lists it.
pub(super) fn verb(
    language: Language,
    receiver: &str,
    name: &str,
    is_decorator: bool,
) -> Option<Verb> {
    BY_NAME.get(name)?.iter().find_map(|&(languages, role, written)| {
        let Call(verb) = role else { return None };
        let fits = written
            .split_once('.')
            .map_or(is_decorator || written == name, |(on, _)| on == receiver);
        (fits && languages.contains(&language)).then_some(verb)
    })
}

pub(super) fn has(role: Role, name: &str) -> bool {
    BY_NAME.get(name).is_some_and(|names| names.iter().any(|known| known.1 == role))
}

pub(super) fn names(role: Role) -> impl Iterator<Item = &'static str> {
    NAMES.iter().filter(move |name| name.1 == role).map(|name| name.2)
}
