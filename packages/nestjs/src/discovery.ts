// Finds an application's handlers and schedules. A bus takes its handlers when it is made, and the providers that
// handle commands often inject the bus. So handlers are found from the providers' classes, before any instance exists,
// and each looks its instance up when it is called.
import type { Handler, Schedule } from '@keelq/core';
import { misuse } from '@keelq/core/storage';
import { ContextIdFactory, ModuleRef, type ModulesContainer } from '@nestjs/core';
import { type Mark, marksOf, type WithProvider } from './decorators.js';
import type { KeelqFeatureOptions, KeelqOptions } from './options.js';
import { FEATURE } from './tokens.js';

type NestModule = NonNullable<ReturnType<ModulesContainer['get']>>;
type Wrapper = NonNullable<ReturnType<NestModule['providers']['get']>>;

/** A provider or a controller, with the module that declares it. */
interface Declared {
  readonly host: NestModule;
  readonly wrapper: Wrapper;
}

export class Discovery {
  readonly handlers: readonly Handler[];
  readonly schedules: readonly Schedule[];
  readonly #declared: readonly Declared[];
  /** Where each command's handler is, such as `Mailer.send in MailModule`. */
  readonly #places = new Map<string, string>();

  constructor(modules: ModulesContainer, { handlers = [], worker }: KeelqOptions) {
    this.#declared = [...modules.values()].flatMap((host) =>
      [...host.providers.values(), ...host.controllers.values()]
        .filter((wrapper) => !wrapper.isAlias)
        .map((wrapper) => ({ host, wrapper })),
    );
    const features = this.#declared.filter(({ wrapper }) => wrapper.token === FEATURE);
    this.handlers = [...handlers, ...this.#declared.flatMap((declared) => this.#handlersOf(declared))];
    this.schedules = [
      ...((worker || undefined)?.schedules ?? []),
      ...features.flatMap(({ wrapper }) => (wrapper.instance as KeelqFeatureOptions).schedules),
    ];
  }

  /** Call it once the instances exist. A factory may have made one whose class could not be known beforehand. */
  refuseMissedHandlers(): void {
    for (const declared of this.#declared) {
      const missed = marksOf(declared.wrapper.instance).find(({ command }) => !this.#places.has(command));
      if (!missed) continue;
      const problem = `${placeOf(declared, missed)} handles "${missed.command}", but a factory hides its class`;
      throw misuse(`${problem}. Provide it under the class, as in { provide: TheClass, useFactory }`);
    }
  }

  #handlersOf(declared: Declared): Handler[] {
    return marksOfProvider(declared.wrapper).map((mark) => {
      const place = placeOf(declared, mark);
      const rival = this.#places.get(mark.command);
      if (rival) throw misuse(`"${mark.command}" has two handlers, and may have one: ${rival} and ${place}`);
      this.#places.set(mark.command, place);
      return mark.toHandler(accessTo(declared));
    });
  }
}

/** A class provider has a class, a value provider an instance, and a factory only its token. */
function marksOfProvider({ metatype, instance, token }: Wrapper): readonly Mark[] {
  const holders = [metatype?.prototype, instance, typeof token === 'function' && token.prototype];
  return holders.map(marksOf).find((marks) => marks.length > 0) ?? [];
}

function placeOf({ host, wrapper }: Declared, { method }: Mark): string {
  return `${String(wrapper.name)}.${String(method)} in ${host.name}`;
}

/** A singleton is called directly. Any other provider is made anew for each run, as it would be for a request. */
function accessTo({ host, wrapper }: Declared): WithProvider {
  return (request, use) => {
    if (wrapper.isDependencyTreeStatic() && !wrapper.isTransient) return use(wrapper.instance as object);
    const moduleRef = host.getProviderByKey<ModuleRef>(ModuleRef).instance;
    const contextId = ContextIdFactory.create();
    moduleRef.registerRequestByContextId(request, contextId);
    return moduleRef.resolve(wrapper.token, contextId, { strict: true }).then(use);
  };
}
