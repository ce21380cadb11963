//! Routes in source, framework by framework.

use super::check_endpoints as check;

#[test]
fn express_with_routers_mounted_across_files() {
    let app = "const app = express(); const pots = require('./routes/pots');
        import { glazes as finishes } from './routes/index.js';
        const BASE = '/v1';
        app.use(express.json()); app.use(`${BASE}/pots`, auth, pots); app.use(BASE + '/glazes', finishes);
        app.use('/cones', require('./routes/cones')); app.get(['/up', '/ok'], up);";
    let pots =
        "const r = express.Router(); r.get('/', list); r.route('/:id').get(show).delete(remove)";
    check(
        &[
            ("app.js", app),
            ("routes/pots.js", pots),
            ("routes/index.js", "export { glazes } from './glazes'"),
            (
                "routes/glazes.ts",
                "export const glazes: Router = Router(); glazes.post('/mix', mix)",
            ),
            ("routes/cones/index.js", "module.exports = (r) => { r.put('/:n', (req, res) => {}) }"),
        ],
        "PUT /cones/{n}, GET /ok, GET /up, POST /v1/glazes/mix, GET /v1/pots, \
         DELETE /v1/pots/{id}, GET /v1/pots/{id}",
    );
}

#[test]
fn clients_comments_strings_and_tests_declare_nothing() {
    let client = r#"const api = axios.create(); api.get('/a', {params}); axios.post('/b', body);
        cache.get('/c', fallback); app.get('port'); request.get('/d', (err, res) => {});
        // app.get('/e', h)
        /* app.get('/f', h) */ const s = "app.get('/g', h)", quote = /['"]/; app.get('/real', h)"#;
    let route = "app.get('/no', h)";
    check(
        &[
            ("client.ts", client),
            ("a.go", r#"func f() { client.Get("/h", &out); http.Get("/i"); c.Get("user") }"#),
            ("b.py", "@mock.patch('a.b')\ndef f(): requests.get('/j', x); d.get('/k')"),
            ("c.rs", "#[cfg(test)]\nmod tests { fn f() { Router::new().route(\"/l\", get(h)) } }"),
            ("D.java", r#"@FeignClient("x") interface D { @GetMapping("/m") M m(); }"#),
            ("E.java", r#"interface E { @GET("/n") N n(); }"#),
            ("app.test.js", route),
            ("api/tests/app.js", route),
            ("vendor/app.js", route),
            ("bundle.js", &route.repeat(1000)),
        ],
        "GET /real",
    );
}

#[test]
fn fastify_koa_hono_and_hapi() {
    let fastify = "fastify.register(async (scope) => { scope.get('/a', h) }, { prefix: '/v1' });
        fastify.route({ method: ['GET', 'PUT'], url: '/b', handler })
        server.route([{ method: 'POST', path: '/c/{id}', handler: h }])";
    let koa = "const r = new Router({ prefix: '/d' }); r.del('/:id', h)";
    let hono = "const e = new Hono(); e.get('/x', h); const app = new Hono().basePath('/api'); app.route('/e', e)";
    check(
        &[("f.js", fastify), ("k.js", koa), ("h.ts", hono)],
        "GET /api/e/x, GET /b, PUT /b, POST /c/{id}, DELETE /d/{id}, GET /v1/a",
    );
}

#[test]
fn nestjs() {
    let controller = "@Controller('pots') export class Pots {
        @Get() list() {} @UseGuards(G) @Post(':id/fire') async fire(@Param('id') id: string) {} }
        class Other { @Get('no') no() {} }";
    check(
        &[("pots.ts", controller), ("main.ts", "app.setGlobalPrefix('api')")],
        "GET /api/pots, POST /api/pots/{id}/fire",
    );
}

#[test]
fn nextjs_and_sveltekit() {
    check(
        &[
            (
                "src/app/(shop)/api/pots/[id]/route.ts",
                "export async function GET() {}\nexport const PUT = put",
            ),
            ("pages/api/cart/index.ts", "export default handler"),
            ("pages/about.tsx", "export default About"),
            ("src/routes/glazes/[...rest]/+server.js", "export { post as POST }"),
        ],
        "ANY /api/cart, GET /api/pots/{id}, PUT /api/pots/{id}, POST /glazes/{rest}",
    );
}

#[test]
fn flask_and_fastapi() {
    let main = "from .routes import pots\nfrom app.glazes import bp as glazes\nfrom .conf import settings\n\
        app = FastAPI()\napp.include_router(pots.router, prefix=settings.base)\n\
        app.register_blueprint(glazes, url_prefix='/glazes')\n@app.get(f'{ROOT}/up')\ndef up(): ...";
    let pots = "router = APIRouter(prefix='/pots')\n@router.get('')\ndef a(): ...\n@router.put('/{id}', tags=['x'])\ndef b(): ...";
    let glazes = "bp = Blueprint('g', __name__, url_prefix='/unused')\n\
        @bp.route('/<int:id>', methods=('PUT', 'POST'))\ndef a(): ...\n@bp.route('/')\ndef b(): ...";
    check(
        &[
            ("app/main.py", main),
            ("app/routes/pots.py", pots),
            ("app/glazes.py", glazes),
            ("app/conf.py", "ROOT = '/ops'\nclass Settings:\n    base: str = '/v1'\n"),
        ],
        "GET /glazes, POST /glazes/{id}, PUT /glazes/{id}, GET /ops/up, GET /v1/pots, PUT /v1/pots/{id}",
    );
}

#[test]
fn django() {
    let pots = "router = DefaultRouter()\nrouter.register('cones', Cones)\n\
        urlpatterns = [path('<int:id>/', view), re_path(r'^old/(?P<n>\\d+)$', v), path('', include(router.urls))]";
    check(
        &[
            ("site/urls.py", "urlpatterns = [path('pots/', include('pots.urls'))]"),
            ("pots/urls.py", pots),
        ],
        "ANY /pots/cones, ANY /pots/cones/{pk}, ANY /pots/old/{n}, ANY /pots/{id}",
    );
}

#[test]
fn gin_with_groups_passed_to_functions() {
    let main = r#"func main() { r := gin.Default(); v1 := r.Group("/v1", auth)
        pots.Register(v1.Group("/pots")); h := glazes.NewHandler(db); h.Register(v1) }"#;
    check(
        &[
            ("main.go", main),
            (
                "pots/http.go",
                r#"func Register(g *gin.RouterGroup) { g.GET("", list); g.PUT("/:id", put) }"#,
            ),
            (
                "glazes/http.go",
                r#"func (h *Handler) Register(g *gin.RouterGroup) { g.POST("/mix", h.mix) }"#,
            ),
        ],
        "POST /v1/mix, GET /v1/pots, PUT /v1/pots/{id}",
    );
}

#[test]
fn chi_gorilla_and_the_standard_library() {
    let chi = r#"func a() { r := chi.NewRouter()
        r.Route("/pots", func(r chi.Router) { r.With(auth).Get("/{id}", show) })
        r.Get("/up", up); r.Mount("/admin", admin()) }
        func admin() http.Handler { r := chi.NewRouter(); r.Post("/reset", reset); return r }"#;
    let others = r#"func b() { m := mux.NewRouter(); s := m.PathPrefix("/v2").Subrouter()
        s.HandleFunc("/cones/{n:[0-9]+}", h).Methods("GET", http.MethodPut)
        http.HandleFunc("DELETE /glazes/{id}", h.Get); http.Handle("/metrics", promhttp.Handler()) }"#;
    check(
        &[("a.go", chi), ("b.go", others)],
        "POST /admin/reset, DELETE /glazes/{id}, ANY /metrics, GET /pots/{id}, GET /up, \
         GET /v2/cones/{n}, PUT /v2/cones/{n}",
    );
}

#[test]
fn a_generated_server() {
    let server = r#"// Code generated. DO NOT EDIT.
        func Handler(options Options) { r.Group(func(r chi.Router) { r.Get(options.BaseURL+"/pots", w.List) }) }"#;
    check(&[("api.gen.go", server)], "GET /pots");
}

#[test]
fn axum_actix_and_rocket() {
    let main = r#"fn app<'a>(s: &'a str) -> Router { let up = Router::new().route("/up", get(up));
        Router::new().nest("/pots", pots::router()).nest("/ops", up) }
        fn actix() { App::new().service(web::scope("/v1").service(mix)
            .service(web::resource("/cones").route(web::put().to(put)))) }
        #[post("/mix")] async fn mix() {}
        fn rocket() { rocket::build().mount("/r", routes![show]) }
        #[get("/<id>?<page>")] fn show(id: u8) {}"#;
    check(
        &[
            ("src/main.rs", main),
            (
                "src/pots.rs",
                r#"pub fn router() -> Router { Router::new().route("/{id}", get(a).delete(b)) }"#,
            ),
            (
                "src/other.rs",
                r#"pub fn router() -> Router { Router::new().route("/other", any(a)) }"#,
            ),
        ],
        "GET /ops/up, ANY /other, DELETE /pots/{id}, GET /pots/{id}, GET /r/{id}, PUT /v1/cones, POST /v1/mix",
    );
}

#[test]
fn spring_with_a_context_path_and_constants() {
    let controller = r#"import org.springframework.web.bind.annotation.*;
        @RestController @RequestMapping(Paths.POTS) public class Pots {
            @GetMapping public List<Pot> list() {}
            @PutMapping(value = {"/{id}", "/*/fire"}, produces = "text/plain") void put(@PathVariable int id) {}
            @RequestMapping(path = "/sort", method = RequestMethod.POST) void sort() {} }"#;
    check(
        &[
            ("src/main/java/example/Pots.java", controller),
            (
                "src/main/java/example/Paths.java",
                r#"class Paths { static final String POTS = "/pots"; }"#,
            ),
            ("src/main/resources/application.yml", "server:\n  servlet:\n    context-path: /shop"),
        ],
        "GET /shop/pots, POST /shop/pots/sort, PUT /shop/pots/{id}, PUT /shop/pots/{}/fire",
    );
}

#[test]
fn jax_rs_and_ktor() {
    let ktor = r#"import io.ktor.server.routing.*
        fun Application.module() { routing { route("/v1") { glazes() } } }
        fun Route.glazes() { route("/glazes") { get { } post("/{id}") { map.get("key") } } }"#;
    check(
        &[
            (
                "A.java",
                r#"@Path("pots") class A { @GET Pot a() {} @PUT @Path("{id}") void b() {} }"#,
            ),
            ("B.kt", ktor),
        ],
        "GET /pots, PUT /pots/{id}, GET /v1/glazes, POST /v1/glazes/{id}",
    );
}

#[test]
fn asp_net() {
    let controller = r#"namespace Shop; [ApiController, Route("api/[controller]")]
        public class PotsController : ControllerBase { [HttpGet] public Pot[] List() {}
            [HttpPut("{id:int}")] public void Put([FromBody] Pot pot) {} [HttpGet("~/up")] public void Up() {} }"#;
    let minimal = r#"var v1 = app.MapGroup("v1").WithTags("a"); v1.MapGlazes();
        static class Api { public static void MapGlazes(this IEndpointRouteBuilder api) { api.MapPost("mix", Mix); } }"#;
    check(
        &[
            ("Pots.cs", controller),
            ("CartController.cs", "class CartController { [HttpPost] void Add() {} }"),
            ("Program.cs", minimal),
        ],
        "GET /api/pots, PUT /api/pots/{id}, POST /cart/add, GET /up, POST /v1/mix",
    );
}

#[test]
fn rails_sinatra_and_phoenix() {
    let rails = "Rails.application.routes.draw do\n  namespace :api do\n    resources :pots, only: %i[index show] do\n      \
        post :fire, on: :member\n      resource :glaze,\n        only: [:update]\n    end\n  end\n  get 'up' => 'health#show'\nend";
    let phoenix = "scope \"/v1\", Web do\n  resources \"/cones\", Cones, only: [:delete]\nend\nget \"/ok\", Ok, :show";
    check(
        &[
            ("config/routes.rb", rails),
            ("app.rb", "get '/hi' do\n  get 'key'\nend"),
            ("lib/web/router.ex", phoenix),
        ],
        "GET /api/pots, GET /api/pots/{id}, POST /api/pots/{id}/fire, PATCH /api/pots/{pot_id}/glaze, \
         PUT /api/pots/{pot_id}/glaze, GET /hi, GET /ok, GET /up, DELETE /v1/cones/{id}",
    );
}

#[test]
fn laravel_slim_and_symfony() {
    let laravel = "<?php Route::middleware('auth')->prefix('v1')->group(function () {
        Route::get('pots/{id}', [Pots::class, 'show']); Route::apiResource('cones', C::class)->only(['store']); });";
    let symfony =
        "<?php #[Route('/s')] class S { #[Route('/a', methods: ['PUT'])] public function a() {}
        /**\n * It's older.\n * @Route(\"/b\", methods={\"GET\"})\n */\n public function b() {} }";
    check(
        &[
            ("routes/api.php", laravel),
            ("src/S.php", symfony),
            (
                "slim.php",
                "<?php $app->group('/g', function (Proxy $group) { $group->post('/mix', $h); });",
            ),
        ],
        "POST /api/v1/cones, GET /api/v1/pots/{id}, POST /g/mix, PUT /s/a, GET /s/b",
    );
}

#[test]
fn routers_that_mount_each_other_end() {
    let source = "const a = Router(), b = Router(); a.use('/b', b); b.use('/a', a); a.get('/x', h)";
    check(&[("a.js", source)], "GET /b/a/x");
}

#[test]
fn a_prefix_may_be_a_constant_with_any_type() {
    for root in [
        r#"ROOT: Final[str] = "/v2""#,
        r#"ROOT: typing.Annotated[str, Doc("a, b")] = "/v2""#,
        r#"ROOT: str | None = "/v2""#,
        "BASE: Final = '/v2'\nROOT = BASE",
    ] {
        let fastapi =
            "router = APIRouter(prefix=f\"{ROOT}/rooms\")\n@router.get('/{id}')\ndef a(): ...";
        let flask =
            "bp = Blueprint('a', __name__, url_prefix=ROOT)\n@bp.get('/rooms/<id>')\ndef a(): ...";
        for code in [fastapi, flask] {
            check(&[("a.py", &format!("{root}\n{code}"))], "GET /v2/rooms/{id}");
        }
    }
}
